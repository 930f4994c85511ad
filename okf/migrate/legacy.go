package migrate

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/markdown"
	"github.com/engram9/engram9/internal/text/textfile"
	"github.com/engram9/engram9/internal/text/when"
)

// A profile holds the values of engram9's frontmatter keys, as evidence gives them.
type profile struct {
	values map[string]string
	events []string
	known  map[string]bool // the events
}

// offer sets a key unless better evidence has.
func (f *profile) offer(key, value string) { f.values[key] = cmp.Or(f.values[key], value) }

func (f *profile) addEvents(ids ...string) {
	for _, id := range ids {
		// "ingest" is what the earlier engram9 wrote when it had no event to name.
		if id = strings.TrimSpace(id); id != "" && id != "ingest" && !f.known[id] {
			f.events, f.known[id] = append(f.events, id), true
		}
	}
}

// convertLegacy gives frontmatter to a page that has none, and moves into it what
// the header, the sidecar and the source tags say, trusting them in that order. A
// key that the page already has is never changed.
func (p *page) convertLegacy() {
	h, bare := p.header(), p.front.Root == nil
	legacy := h.isLegacy() || p.wiki.sidecars[markdown.TrimExtension(p.path)] != "" || bare && p.wiki.legacy
	if !bare && !legacy && len(h.comments) == 0 && !strings.Contains(p.body(), "[evt_") {
		return
	}
	meta, err := p.wiki.sidecar(p.path)
	p.fail(err)
	o := p.outline()
	f := &profile{values: map[string]string{}, known: map[string]bool{}}
	f.takeHeader(p.document, h)
	f.takeSidecar(meta)
	cited, converted := p.convertTags(o, f.known)
	f.takeTags(cited)
	if legacy = legacy || len(cited) > 0; legacy {
		f.fallBack(p, o)
	} else if bare {
		f.offer("type", defaultType)
		f.offer("title", cmp.Or(p.firstHeading(o), markdown.TrimExtension(path.Base(p.path))))
	}
	var sources string
	if converted {
		sources = p.addSources(p.eventSources(cited))
	}
	p.addFields(f.missingFrom(p.document) + sources)
}

// takeHeader removes the comments whose values go into the frontmatter.
func (f *profile) takeHeader(d *document, h header) {
	for _, c := range h.comments {
		if c.key == "last_compiled" { // it outranks "timestamp", wherever that stands
			f.offer("timestamp", instant(c.value))
		}
	}
	for _, c := range h.comments {
		key := c.field()
		value, expected := normalise(key, c.value)
		switch {
		case d.get(key) != nil:
			continue
		case value == "" && c.value != "":
			d.notice(c.start, "write "+expected+" in the frontmatter, and delete the comment", "%s cannot be %q, so the comment stays", c.key, c.value)
			continue
		case key == "source_events":
			f.addEvents(strings.Split(value, ",")...)
		case f.values[key] != "" && f.values[key] != value:
			continue
		default:
			f.offer(key, value)
		}
		d.replace(c.start, c.end, "")
	}
}

// normalise returns a value as the profile spells it, or else "" and what was expected.
func normalise(key, value string) (normal, expected string) {
	var choices []string
	switch key {
	case "timestamp":
		return instant(value), "an RFC 3339 time"
	case "trust_tier":
		value, choices = "T"+strings.TrimPrefix(strings.ToUpper(value), "T"), []string{"T1", "T2", "T3"}
	case "confidence":
		value, choices = strings.ToLower(value), []string{"high", "medium", "low"}
	case "memory_type":
		value, choices = strings.ToLower(value), []string{"semantic", "episodic", "procedural", "prospective"}
	}
	if choices != nil && !slices.Contains(choices, value) {
		return "", "one of " + strings.Join(choices, ", ")
	}
	return value, ""
}

// instant returns a time in RFC 3339, or "" if it is none or has two readings.
func instant(text string) string {
	t, err := time.Parse(time.RFC3339, text)
	if err != nil {
		t, err = when.Parse(text)
	}
	if err != nil || t.IsZero() {
		return ""
	}
	return t.Format(time.RFC3339Nano)
}

func (f *profile) takeSidecar(s sidecar) {
	f.addEvents(s.SourceEvents...)
	for key, value := range map[string]string{
		"timestamp": s.CreatedAt, "trust_tier": strings.TrimSuffix(s.Tier.String(), ".0"), "memory_type": s.MemoryType,
		"x-engram9-archived-at": instant(s.ArchivedAt), "x-engram9-archive-reason": s.ArchiveReason,
	} {
		normal, _ := normalise(key, strings.TrimSpace(value))
		f.offer(key, normal)
	}
}

// takeTags takes the most trusted tier, as a sidecar does.
func (f *profile) takeTags(cited []citation) {
	var tiers []string
	for _, c := range cited {
		f.addEvents(c.id)
		tiers = append(tiers, c.tiers...)
	}
	if len(tiers) > 0 {
		f.offer("trust_tier", slices.Min(tiers))
	}
}

// fallBack fills the gaps in the evidence as the earlier engram9 did.
func (f *profile) fallBack(p *page, o *outline) {
	f.offer("memory_type", memoryTypeOf(p.path))
	f.offer("type", legacyType(p.path, f.values["memory_type"]))
	f.offer("title", cmp.Or(p.value("title"), p.firstHeading(o), titleOf(p.path)))
	f.offer("description", cmp.Or(shorten(plain(p.text[o.opening.start:o.opening.end], f.known)), f.values["title"]))
	f.offer("trust_tier", "T3")
	if info, err := fs.Stat(p.wiki.files, p.path); err == nil {
		f.offer("timestamp", info.ModTime().UTC().Format(time.RFC3339))
	}
	if len(f.events) == 0 {
		f.addEvents("legacy:" + p.path)
	}
}

// missingFrom returns the lines for the keys that the page lacks.
func (f *profile) missingFrom(d *document) string {
	var lines strings.Builder
	for _, key := range []string{
		"type", "title", "description", "timestamp", "memory_type", "source_events", "trust_tier", "confidence",
		"x-engram9-archived-at", "x-engram9-archive-reason",
	} {
		switch {
		case d.get(key) != nil:
		case key == "source_events" && len(f.events) > 0:
			lines.WriteString(key + ":\n")
			for _, id := range f.events {
				lines.WriteString("  - " + quote(id) + "\n")
			}
		case f.values[key] != "":
			lines.WriteString(yamlLine(key, f.values[key]))
		}
	}
	return lines.String()
}

// A sidecar is what the earlier engram9 recorded about a page, below .meta.
type sidecar struct {
	CreatedAt     string      `json:"created_at"`
	SourceEvents  []string    `json:"source_events"`
	Tier          json.Number `json:"trust_tier_max"` // the most trusted that it saw; 0 for none
	MemoryType    string      `json:"memory_type"`
	ArchivedAt    string      `json:"archived_at"`
	ArchiveReason string      `json:"archive_reason"`
}

// sidecar returns a page's sidecar, or a zero one. A damaged one is an error, since
// a page migrated without it would keep the wrong trust for good.
func (w *wiki) sidecar(page string) (s sidecar, err error) {
	name := w.sidecars[markdown.TrimExtension(page)]
	if name == "" {
		return s, nil
	}
	data, err := w.read(name)
	if err != nil {
		return s, fault.New("the sidecar cannot be read: %s", unreadable(name, err).Message).At(name, 0).Next("repair or delete it, so that %s can migrate", page)
	}
	text, err := textfile.Decode(data)
	if err == nil {
		err = json.Unmarshal([]byte(text), &s)
	}
	if err == nil {
		return s, nil
	}
	line := 0
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line = 1 + strings.Count(text[:min(int(syntax.Offset), len(text))], "\n")
	} else if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = errors.New(strings.TrimSpace(mismatch.Field + " cannot be a JSON " + mismatch.Value))
	}
	return s, fault.New("the sidecar is damaged: %w", err).At(name, line).Next("repair or delete it, so that %s can migrate", page)
}
