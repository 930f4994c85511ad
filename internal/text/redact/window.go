package redact

import (
	"sort"
	"strings"
)

// The gitleaks patterns are slow to compile and to run, so they only see the
// windows of a text in which a keyword meets something that could be a secret.
// A window ends with that candidate, so any punctuation may follow a secret.
const (
	minCandidate = 10       // bytes in the shortest secret
	minLetters   = 14       // bytes in the shortest run of letters that is rarely a word
	maxLead      = 80       // bytes from the start of a name to its value
	maxGap       = 32       // bytes from a keyword in a name to the value
	maxSecret    = 16 << 10 // bytes of a secret on either side of its keyword
)

func isCandidateByte(c byte) bool {
	switch c {
	case '_', '-', '.', '+', '/', '=', '~', '%', '|', ':', '@', '\\':
		return true
	}
	return isAlnum(c)
}

// A candidate is an unbroken run of text that is not plain words.
type candidate struct {
	span
	isValue bool // an operator leads to it or lies within it
}

func findCandidates(text string) []candidate {
	var candidates []candidate
	for i := 0; i < len(text); i++ {
		// No long run starts between here and a byte that would cut it short.
		if cut := skipBack(text[i:], min(minCandidate, len(text)-i), isCandidateByte); cut > 0 {
			i += cut - 1
			continue
		}
		start := i
		i = skip(text, i, isCandidateByte)
		if i-start < minCandidate {
			continue
		}
		if run := strings.TrimRight(text[start:i], `.:\`); len(run) >= minCandidate && mayBeRandom(run) {
			isValue := oneOf(operatorBefore(text, start), "=>:|,") || strings.ContainsAny(run, "=:|")
			candidates = append(candidates, candidate{span{start, start + len(run)}, isValue})
		}
	}
	return candidates
}

func mayBeRandom(run string) bool {
	for i := 0; i < len(run); i++ {
		start := i
		i = skip(run, i, isLetter)
		if c := at(run, i); i-start >= minLetters || isDigit(c) || c == '+' || c == '=' {
			return true
		}
	}
	return false
}

// A gitleaksSearch collects the windows that rules must see in one text.
type gitleaksSearch struct {
	text       string
	candidates []candidate
	windows    []window
	latest     map[pairing]int // index in windows
}

type pairing struct {
	rule      *ruleSpec
	candidate int
}

type window struct {
	span
	rule *ruleSpec
}

// add notes an occurrence of one of a rule's keywords.
func (s *gitleaksSearch) add(spec gitleaksRule, keyword span) {
	if len(s.candidates) == 0 {
		return
	}
	i := keyword.start
	next := sort.Search(len(s.candidates), func(n int) bool { return s.candidates[n].end > i })
	switch rule := spec(); rule.reach {
	case around:
		if next < len(s.candidates) && s.candidates[next].start <= i {
			s.open(rule, next, s.upTo(next, max(s.candidates[next].start, i-maxSecret), i))
		}
	case assigned:
		for n := next; n < len(s.candidates) && s.candidates[n].start <= keyword.end+maxGap; n++ {
			if s.candidates[n].isValue {
				s.open(rule, n, s.upTo(n, max(0, i-rule.lead), i))
			}
		}
	case anywhere:
		if _, done := s.latest[pairing{rule, 0}]; !done {
			for n, candidate := range s.candidates {
				s.open(rule, n, candidate.span)
			}
		}
	}
}

// upTo returns the text from start to the end of candidate n, less what is too
// far from the keyword at i.
func (s *gitleaksSearch) upTo(n, start, i int) span {
	return span{start, min(s.candidates[n].end, i+maxSecret)}
}

func (s *gitleaksSearch) open(rule *ruleSpec, candidate int, part span) {
	key := pairing{rule, candidate}
	if n, ok := s.latest[key]; ok && s.windows[n].end >= part.start {
		s.windows[n].end = part.end
		return
	}
	if s.latest == nil {
		s.latest = map[pairing]int{}
	}
	s.latest[key] = len(s.windows)
	s.windows = append(s.windows, window{part, rule})
}

// operatorBefore returns the last byte before i that is neither space nor quote.
func operatorBefore(text string, i int) byte {
	head := text[max(0, i-maxLead):i]
	return at(head, skipBack(head, len(head), isPadding)-1)
}

func isPadding(c byte) bool { return isSpace(c) || isQuote(c) }
