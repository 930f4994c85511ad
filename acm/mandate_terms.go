package acm

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/crypto/ssh"
	"gopkg.in/yaml.v3"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/frontmatter"
	"github.com/engram9/engram9/internal/text/markdown"
)

// The keys that govern.
const (
	principalsKey = "principals"
	allowedKey    = "allowed_effects"
	deniedKey     = "denied_effects"
	protectedKey  = "protected"
)

// idleKeys describe a document and govern nothing. Any other key is refused, since
// there is no telling a stranger's key from a misspelt restriction.
const idleKeys = "title description type name author authors date created updated timestamp version status tags aliases"

// termOf returns the governing key that a key spells, as in "allowedEffects", or "".
func termOf(key string) string {
	bare := strings.NewReplacer("_", "", "-", "", " ", "")
	for _, term := range []string{principalsKey, allowedKey, deniedKey, protectedKey} {
		if strings.EqualFold(bare.Replace(key), bare.Replace(term)) {
			return term
		}
	}
	return ""
}

// readTerms divides Text into its frontmatter's terms and Body.
func (m *Mandate) readTerms() *fault.Error {
	text := strings.TrimLeftFunc(m.Text, unicode.IsSpace)
	page, err := frontmatter.Parse([]byte(text))
	var problem *fault.Error
	if cause, ok := errors.AsType[*fault.Error](err); ok {
		problem = malformed(cause.Line, "%w", cause.Err).Next("%s", cause.Hint)
	} else if err != nil {
		problem = malformed(1, "%w", err)
	} else if m.Body = text[page.Body:]; page.Root != nil {
		if problem = m.readFields(page.Root.Content); problem != nil {
			problem.Line++ // YAML counts from below the opening "---"
		}
	}
	if problem != nil {
		problem.Line += strings.Count(strings.TrimSuffix(m.Text, text), "\n")
		return problem
	}
	return strayTerm(m.Body, strings.Count(strings.TrimSuffix(m.Text, m.Body), "\n"))
}

func (m *Mandate) readFields(fields []*yaml.Node) (problem *fault.Error) {
	seen := map[string]bool{}
	for ; len(fields) > 1 && problem == nil; fields = fields[2:] {
		key, value := fields[0], fields[1]
		term, lower := termOf(key.Value), strings.ToLower(key.Value)
		switch {
		case term != "" && seen[term]:
			problem = malformed(key.Line, "%s is given twice", term).Next("join the two lists")
		case term == principalsKey:
			m.Principals, problem = readPrincipals(key, value)
		case term == allowedKey:
			m.Restricted = true
			m.Allowed, problem = readEffects(value)
		case term == deniedKey:
			m.Denied, problem = readEffects(value)
		case term == protectedKey:
			m.Protected, problem = readPatterns(value)
		case !strings.HasPrefix(lower, "x-") && !slices.Contains(strings.Fields(idleKeys), lower):
			problem = malformed(key.Line, "unknown key %q", key.Value).
				Next(`the keys are %s, %s, %s and %s; begin one of your own with "x-"`, principalsKey, protectedKey, allowedKey, deniedKey)
		default:
			problem = nestedTerm(value)
		}
		seen[term] = true
	}
	return problem
}

func readPrincipals(key, list *yaml.Node) ([]Principal, *fault.Error) {
	const hint = `list each as a line of its .pub file, such as "- ssh-ed25519 AAAA… alice"`
	principals := []Principal{}
	for _, item := range frontmatter.Items(list) {
		for line := range strings.SplitSeq(strings.TrimSpace(frontmatter.Text(item)), "\n") {
			public, name, options, _, err := ssh.ParseAuthorizedKey([]byte(line))
			if err != nil {
				return principals, malformed(item.Line, "a principal is not an SSH public key").Next(hint)
			}
			if len(options) > 0 {
				return principals, malformed(item.Line, "a principal's key has options, which would be ignored").Next(hint)
			}
			principals = append(principals, Principal{Name: name, Fingerprint: ssh.FingerprintSHA256(public)})
		}
	}
	if len(principals) == 0 {
		return principals, malformed(key.Line, "%s lists nobody", principalsKey).Next("%s, or remove the key", hint)
	}
	return principals, nil
}

// readEffects takes only plain names. "a, b" or "pay_*" would match no effect, and so deny none.
func readEffects(list *yaml.Node) ([]string, *fault.Error) {
	odd := func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.M, unicode.N) && !strings.ContainsRune("_-.:/", r)
	}
	effects := []string{}
	for _, item := range frontmatter.Items(list) {
		name := strings.TrimSpace(frontmatter.Text(item))
		if name == "" || name[0] == '-' || strings.ContainsFunc(name, odd) {
			return effects, malformed(item.Line, "%q is not the name of one effect", name).
				Next("list whole names, with no spaces or wildcards, as in [provider_selection, retry_policy]")
		}
		effects = append(effects, name)
	}
	return effects, nil
}

const placeTerms = `put it, unindented, between two "---" lines at the very top of the file`

// nestedTerm finds a governing key that was indented under another.
func nestedTerm(n *yaml.Node) *fault.Error {
	for i, child := range n.Content {
		if n.Kind == yaml.MappingNode && i%2 == 0 && termOf(child.Value) != "" {
			return malformed(child.Line, "%s has no effect under another key", child.Value).Next(placeTerms)
		}
		if problem := nestedTerm(child); problem != nil {
			return problem
		}
	}
	return nil
}

// strayTerm finds a governing key in the body, outside fenced code.
func strayTerm(body string, line int) *fault.Error {
	fence := ""
	for text := range strings.Lines(body) {
		line++
		text = strings.TrimSpace(text)
		fence = markdown.FenceAfter(fence, text)
		key, _, isField := strings.Cut(text, ":")
		prose := key == "Principals" || key == "Protected" || strings.Contains(key, " ")
		if isField && fence == "" && !prose && termOf(key) != "" {
			return malformed(line, "%s has no effect outside the frontmatter", key).Next(placeTerms)
		}
	}
	return nil
}

const draftBody = `# Destination

## What this work is

<!-- What is being built or looked after, and what is out of scope. -->

## What success looks like

<!-- Outcomes that someone other than the agent could check. -->

## Constraints

<!-- What an agent must always do, must never do, and must ask about first. -->
`

// Draft returns a destination.md for a principal to fill in. It is no mandate until its
// text is edited. Its terms are comments, and offer key, a line of a .pub file, as a principal.
func Draft(key string) string {
	return `---
# Once principals are listed, the mandate counts only when one has run "engram9 acm confirm".
# This is your key. To list it, take the "# " off both lines.
# ` + principalsKey + `:
#   - ` + strconv.Quote(key) + `

# Paths, from the folder that holds .acm, that only a principal may change.
# ` + protectedKey + `: ["migrations/**"]

# What remembered experience may change. With neither list, anything.
# ` + allowedKey + `: [provider_selection, retry_policy]
# ` + deniedKey + `: [budget_increase]
---

` + draftBody
}
