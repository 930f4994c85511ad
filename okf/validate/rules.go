package validate

import "fmt"

// A Rule is one kind of finding. Its ID never changes.
type Rule struct {
	ID       string
	Severity Severity // the highest that it can have
	Summary  string
}

var (
	unreadable    = Rule{"unreadable", Error, "A file or folder cannot be opened."}
	overLimit     = Rule{"over-limit", Error, "A page or its frontmatter is too large or too deeply nested to read."}
	badEncoding   = Rule{"encoding", Error, "A page is not UTF-8 text."}
	noFrontmatter = Rule{"frontmatter-missing", Error, "A page has no frontmatter."}
	badYAML       = Rule{"frontmatter-invalid", Error, "Frontmatter is not closed, not YAML, or not a mapping."}
	duplicateKey  = Rule{"duplicate-key", Error, "A mapping in the frontmatter has one key twice."}
	noType        = Rule{"type-missing", Error, "A page has no type."}
	indexHeader   = Rule{"index-frontmatter", Error, "An index has frontmatter that it may not have."}
	logHeader     = Rule{"log-frontmatter", Error, "A log has frontmatter."}
	logDate       = Rule{"log-date", Error, "A date heading in a log is not YYYY-MM-DD."}

	logOrder       = Rule{"log-order", Warning, "A log does not have its newest date first."}
	unknownVersion = Rule{"version-unknown", Warning, "The bundle declares an unknown version of OKF."}
	skippedFile    = Rule{"file-skipped", Warning, "A symbolic link or a special file was not read."}
	tangledBody    = Rule{"body-skipped", Warning, "A page's Markdown is too tangled to check in good time."}
	looseDelimiter = Rule{"frontmatter-delimiter", Warning, "A delimiter line is not exactly three dashes."}
	doubledHeader  = Rule{"frontmatter-doubled", Warning, "A second frontmatter block follows the first."}
	fieldShape     = Rule{"field-shape", Warning, "A field does not have the shape that OKF gives it."}
	fieldMissing   = Rule{"field-missing", Warning, "A source, an event or a computation lacks a required key."}
	badTime        = Rule{"time-invalid", Warning, "A time is neither RFC 3339 with an offset nor a date."}
	badActor       = Rule{"actor-invalid", Warning, "An actor is neither producer/version nor scheme:id."}
	badStatus      = Rule{"status-invalid", Warning, "A status is unknown, or does not go with superseded_by."}
	brokenPath     = Rule{"broken-path", Warning, "A path in the frontmatter leads to nothing."}
	brokenLink     = Rule{"broken-link", Warning, "A link or an image leads to nothing."}
	wikilinkLeft   = Rule{"wikilink", Warning, "A wikilink is not a link in OKF."}
	unsourcedNote  = Rule{"footnote-source", Warning, "A footnote's label is not the id of a source."}
	conflictMarker = Rule{"conflict-marker", Warning, "A merge has left conflict markers."}
	secretFound    = Rule{"secret", Warning, "A page holds what looks like a secret."}

	profileValue   = Rule{"profile-value", Error, "A field has a value that the engram9 profile does not allow."}
	profileMissing = Rule{"profile-missing", Warning, "A field that the engram9 profile expects is missing."}
	profileType    = Rule{"profile-type", Warning, "A type is not one that the engram9 profile lists."}
)

// Rules lists every rule.
func Rules() []Rule {
	return []Rule{
		unreadable, overLimit, badEncoding, noFrontmatter, badYAML, duplicateKey, noType, indexHeader, logHeader, logDate,
		logOrder, unknownVersion, skippedFile, tangledBody, looseDelimiter, doubledHeader,
		fieldShape, fieldMissing, badTime, badActor, badStatus,
		brokenPath, brokenLink, wikilinkLeft, unsourcedNote, conflictMarker, secretFound,
		profileValue, profileMissing, profileType,
	}
}

// errorIf returns the rule as a mere warning, unless what it finds is forbidden.
func (r Rule) errorIf(forbidden bool) Rule {
	if !forbidden {
		r.Severity = Warning
	}
	return r
}

func (r Rule) at(path string, line int, format string, args ...any) Issue {
	return Issue{r.Severity, r.ID, path, line, fmt.Sprintf(format, args...)}
}

// A version is a release of the specification. They sort as strings.
type version string

const (
	v01 version = "0.1"
	v02 version = "0.2"
	v03 version = "0.3"
)

func (v version) known() bool { return v == v01 || v == v02 || v == v03 }
