package validate

import (
	"slices"
	"strings"
)

// The vocabularies of the engram9 profile. Each memory type has a folder.
var (
	memoryTypes  = []string{"semantic", "episodic", "procedural", "prospective"}
	trustTiers   = []string{"T1", "T2", "T3"}
	confidences  = []string{"high", "medium", "low"}
	conceptTypes = []string{"concept", "procedure", "decision", "person", "project", "event", "index"}
)

// hasProfileLayout does not ask for all four folders, since git keeps no empty one.
// Nor is one among others enough: a bundle on data may well have a "semantic" layer.
func (b *bundle) hasProfileLayout() bool {
	folders := 0
	for _, name := range memoryTypes {
		if b.entries[name] == folder {
			folders++
		}
	}
	return folders > 1 || folders == 1 && !slices.ContainsFunc(b.pages, func(name string) bool {
		top, _, _ := strings.Cut(name, "/")
		return !isReserved(name) && top != "archive" && !slices.Contains(memoryTypes, top)
	})
}

func (p *page) checkProfile() {
	p.hasMemoryType = field(p.Root, "memory_type") != nil
	p.expect("title", "description", "timestamp", "memory_type")
	if p.Root == nil {
		return
	}
	p.expect("source_events", "trust_tier")
	p.allow(profileValue, "memory_type", memoryTypes)
	p.allow(profileValue, "trust_tier", trustTiers)
	p.allow(profileValue, "confidence", confidences)
	// A page that engram9 added facts to keeps the type that its author gave it.
	if p.bundle.opts.Strict && field(p.Root, "x-engram9-digest") == nil {
		p.allow(profileType, "type", conceptTypes)
	}
	if n := field(p.Root, "timestamp"); n != nil && !isInstant(n.Value) {
		p.inProfile = append(p.inProfile, profileValue.at(p.path, lineOf(n), "timestamp is %s; write RFC 3339, such as 2026-06-30T14:00:00Z", p.quoteValue(n)))
	}
}

func (p *page) expect(keys ...string) {
	for _, key := range keys {
		if field(p.Root, key) == nil {
			p.inProfile = append(p.inProfile, profileMissing.at(p.path, 1, "%s is missing; add it to the frontmatter", key))
		}
	}
}

func (p *page) allow(rule Rule, key string, values []string) {
	if n := field(p.Root, key); n != nil && !slices.Contains(values, n.Value) {
		p.inProfile = append(p.inProfile, rule.at(p.path, lineOf(n), "%s is %s; use one of %s", key, p.quoteValue(n), strings.Join(values, ", ")))
	}
}
