package acm

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"
	"gopkg.in/yaml.v3"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/frontmatter"
)

// Protects returns the pattern that keeps a file for the principals, or "". The name is
// from the mandate's folder, with forward slashes. A pattern covers all that is below a
// folder that it matches, in any letter case, as some file systems would.
func (m Mandate) Protects(name string) string {
	fold := func(s string) string { return strings.ToLower(norm.NFC.String(s)) }
	if name = fold(path.Clean(name)); name == ".." || strings.HasPrefix(name, "../") {
		return ""
	}
	for _, pattern := range m.Protected {
		if glob := fold(pattern); doublestar.MatchUnvalidated(glob, name) || doublestar.MatchUnvalidated(glob+"/**", name) {
			return pattern
		}
	}
	return ""
}

// IsTerms reports whether a name, as [Mandate.Protects] takes it, is the mandate or its confirmation.
func IsTerms(name string) bool {
	return strings.EqualFold(name, Folder+"/"+MandateFile) || strings.EqualFold(name, Folder+"/"+ConfirmationFile)
}

// Lists reports whether a key, given by its fingerprint, is one of some principals'.
func Lists(principals []Principal, key string) bool {
	return slices.ContainsFunc(principals, func(p Principal) bool { return p.Fingerprint == key })
}

// ConfirmedFor reports whether m is a mandate with the confirmation that some principals
// require or, if there are none, that its own do.
func (m Mandate) ConfirmedFor(principals []Principal) bool {
	m.Committed = true
	return Authority{Mandates: []Mandate{{Principals: principals}, m}}.Check(1) == nil
}

// readPatterns refuses what would match no file, and so protect none.
func readPatterns(list *yaml.Node) ([]string, *fault.Error) {
	patterns := []string{}
	for _, item := range frontmatter.Items(list) {
		given := strings.TrimSpace(frontmatter.Text(item))
		pattern := strings.TrimPrefix(path.Clean(given), "/")
		if pattern == "." || pattern == "" {
			pattern = "**"
		}
		several := strings.Contains(given, "\n") || strings.Contains(given, ",") && !strings.Contains(given, "{")
		if given == "" || given[0] == '!' || several || strings.Contains(given, `\`) ||
			slices.Contains(strings.Split(given, "/"), "..") || !doublestar.ValidatePattern(pattern) {
			return patterns, malformed(item.Line, "%q is not one pattern of paths in the mandate's folder", given).
				Next(`list each with forward slashes, and no ".." or "!", as in ["migrations/**", "**/*.lock"]`)
		}
		patterns = append(patterns, pattern)
	}
	return patterns, nil
}
