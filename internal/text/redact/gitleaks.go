package redact

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"github.com/zricethezav/gitleaks/v8/config"

	"github.com/engram9/engram9/internal/text/lazy"
)

const (
	ruleHeader = "\n[[rules]]\n"
	genericID  = "generic-api-key"

	// namePrefix and operators are in every rule for "name = value". The
	// first finds nothing more and makes matching several times slower.
	namePrefix = `[\w.-]{0,50}?`
	operators  = `(?:=|>|:{1,3}=|\|\||:|=>|\?=|,)`

	// superseded rules take more than the secret, or miss one that is cut
	// off. Rules of our own do their work.
	superseded = " curl-auth-header curl-auth-user private-key "
	// The groups of ungrouped rules hold only a part of the secret.
	ungrouped = " jwt-base64 microsoft-teams-webhook "
)

// A gitleaksRule is decoded, and later compiled, only when a text calls for it.
type gitleaksRule func() *ruleSpec

// gitleaksTriggers cuts the rule set into rules and reads only their keywords.
// Decoding all of it would take longer than most commands do.
func gitleaksTriggers() []trigger {
	var triggers []trigger
	for _, source := range strings.Split(config.DefaultConfig, ruleHeader)[1:] {
		rule := sync.OnceValue(func() *ruleSpec { return decodeRule(source) })
		_, list, _ := strings.Cut(source, "\nkeywords = [")
		list, _, _ = strings.Cut(list, "]")
		for i, keyword := range strings.Split(list, `"`) {
			if i%2 == 1 {
				triggers = append(triggers, trigger{keyword: keyword, rule: rule})
			}
		}
	}
	return triggers
}

type ruleSpec struct {
	ID          string
	Regex       string
	Path        string
	Keywords    []string
	SecretGroup int
	Entropy     float64
	Allowlists  []allowlist

	reach   reach
	lead    int // bytes that a match may have before its keyword
	pattern func() *regexp.Regexp
}

// A reach says where a rule's secret lies in relation to its keyword.
type reach int

const (
	nowhere  reach = iota // the rule does not apply
	around                // the keyword is part of the secret
	assigned              // the secret is the value of a name
	anywhere              // the keyword is only a hint
)

func decodeRule(source string) *ruleSpec {
	rule := &decode[struct{ Rules []ruleSpec }](ruleHeader + source).Rules[0]
	rule.pattern = lazy.Regexp(strings.ReplaceAll(rule.Regex, namePrefix, ""))
	for i := range rule.Allowlists {
		rule.Allowlists[i].prepare()
	}
	spelled := strings.ToLower(strings.ReplaceAll(rule.Regex, `\`, ""))
	switch {
	case rule.Path != "" || listed(rule.ID, superseded):
		rule.reach = nowhere
	case strings.Contains(rule.Regex, operators):
		rule.reach = assigned
		_, value, _ := strings.Cut(strings.ToLower(rule.Regex), operators)
		if slices.ContainsFunc(rule.Keywords, func(k string) bool { return strings.Contains(value, strings.Trim(k, "_")) }) {
			rule.lead = maxLead
		}
	case slices.ContainsFunc(rule.Keywords, func(k string) bool { return len(k) > 4 && !strings.Contains(spelled, k) }):
		rule.reach = anywhere
	default:
		rule.reach = around
	}
	return rule
}

var globalAllowlist = sync.OnceValue(func() *allowlist {
	source, _, _ := strings.Cut(config.DefaultConfig, ruleHeader)
	list := decode[struct{ Allowlist allowlist }](source).Allowlist
	list.prepare()
	return &list
})

// decode reads a part of the rule set, which is compiled in and tested.
func decode[T any](source string) T {
	var value T
	if err := toml.Unmarshal([]byte(source), &value); err != nil {
		panic("redact: the gitleaks rules do not decode: " + err.Error())
	}
	return value
}

// find applies the rule to one window of text.
func (r *ruleSpec) find(text string, window span) []finding {
	var findings []finding
	for _, groups := range r.pattern().FindAllStringSubmatchIndex(window.in(text), -1) {
		n := r.group(groups)
		secret := span{window.start + groups[2*n], window.start + groups[2*n+1]}
		if entropy(secret.in(text)) <= r.Entropy || r.isHarmless(text, secret) {
			continue
		}
		match := span{window.start + groups[0], window.start + groups[1]}
		if r.reach == assigned {
			match.start = nameStart(text, match.start)
		}
		allows := func(list allowlist) bool { return list.allows(text, match, secret) }
		if allows(*globalAllowlist()) || slices.ContainsFunc(r.Allowlists, allows) {
			continue
		}
		f := finding{span{secret.start, skip(text[:window.end], secret.end, isAlnum)}, r.ID, byProvider}
		if r.ID == genericID {
			f.rank = byEntropy
		}
		findings = append(findings, f)
	}
	return findings
}

// group returns the number of the group that holds the secret.
func (r *ruleSpec) group(groups []int) int {
	if r.SecretGroup > 0 || listed(r.ID, ungrouped) {
		return r.SecretGroup
	}
	for n := 1; 2*n < len(groups); n++ {
		if groups[2*n] < groups[2*n+1] {
			return n
		}
	}
	return 0
}

// isHarmless overrules gitleaks, which is tuned for source code and for people
// who review its findings, on what notes about software are full of.
func (r *ruleSpec) isHarmless(text string, secret span) bool {
	value := secret.in(text)
	if r.reach != assigned {
		return isDigest(value)
	}
	if isDigest(value) {
		name := assignedName(text, secret.start)
		providerKey := r.ID != genericID && strings.HasSuffix(strings.ToLower(name), "key")
		return classify(name) < token && !providerKey
	}
	if oneOf(at(text, secret.end), "([") || isWords(value) {
		return true
	}
	listItem := operatorBefore(text, secret.start) == ',' && !isQuote(at(text, secret.start-1))
	checksum := at(text, secret.start-1) == ':' && isAlgorithm(text[nameStart(text, secret.start-1):secret.start-1])
	return r.ID == genericID && (listItem || checksum || isReference(value) || isLabel(value) || isSetting(value))
}

// entropy returns the Shannon entropy of s in bits a byte.
func entropy(s string) float64 {
	var counts [256]int
	for i := range len(s) {
		counts[s[i]]++
	}
	bits := 0.0
	for _, n := range counts {
		if n > 0 {
			p := float64(n) / float64(len(s))
			bits -= p * math.Log2(p)
		}
	}
	return bits
}

// An allowlist names matches of a gitleaks rule that are not secrets.
type allowlist struct {
	Condition   string // "AND" if every kind of check must pass; any one does otherwise
	RegexTarget string // "match" or "line"; the secret otherwise
	Regexes     []string
	Stopwords   []string
	Paths       []string

	pattern func() *regexp.Regexp
}

func (a *allowlist) prepare() {
	a.pattern = lazy.Regexp("(?:" + strings.Join(a.Regexes, ")|(?:") + ")")
}

func (a *allowlist) allows(text string, match, secret span) bool {
	folded := strings.ToLower(secret.in(text))
	stopped := slices.ContainsFunc(a.Stopwords, func(word string) bool { return strings.Contains(folded, word) })
	matches := func() bool { return a.pattern().MatchString(a.target(text, match, secret)) }
	if a.Condition == "AND" { // a text has no path
		return len(a.Paths) == 0 && (stopped || len(a.Stopwords) == 0) && (len(a.Regexes) == 0 || matches())
	}
	return stopped || len(a.Regexes) > 0 && matches()
}

func (a *allowlist) target(text string, match, secret span) string {
	const margin = 200 // the rest of a longer line says nothing about the match
	switch a.RegexTarget {
	case "match":
		return match.in(text)
	case "line":
		head, tail := text[max(0, match.start-margin):secret.end], text[secret.end:min(len(text), secret.end+margin)]
		tail, _, _ = strings.Cut(tail, "\n")
		return head[strings.LastIndexByte(head, '\n')+1:] + tail
	}
	return secret.in(text)
}
