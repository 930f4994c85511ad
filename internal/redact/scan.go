package redact

import "sync"

// A trigger starts a rule where its keyword occurs. It has one of find and rule.
type trigger struct {
	keyword string                                   // two or more bytes, in lower case
	find    func(text string, i int) (finding, bool) // a rule of our own
	rule    *gitleaksRule
}

// A keywordIndex lists triggers by the first two bytes of their keywords.
type keywordIndex struct {
	triggers [1 << 10][]trigger
	thirds   [1 << 10]uint32 // a bit for each byte that may come next; it rules out most of a text
}

// bucket gives both cases of a letter the same slot.
func bucket(a, b byte) int { return int(a&31)<<5 | int(b&31) }

var keywords = sync.OnceValue(func() *keywordIndex {
	index := new(keywordIndex)
	for _, t := range append(ownTriggers(), gitleaksTriggers()...) {
		slot := bucket(t.keyword[0], t.keyword[1])
		index.triggers[slot] = append(index.triggers[slot], t)
		if len(t.keyword) > 2 {
			index.thirds[slot] |= 1 << (t.keyword[2] & 31)
		} else {
			index.thirds[slot] = ^uint32(0)
		}
	}
	return index
})

func ownTriggers() []trigger {
	triggers := []trigger{
		{keyword: "://", find: findURLPassword},
		{keyword: "curl ", find: findCurlPassword},
		{keyword: "mysql", find: findMySQLPassword},
		{keyword: "authorization", find: findAuthorization},
		{keyword: "bearer ", find: findBearer},
		{keyword: "-----begin", find: findPrivateKey},
		{keyword: "-----end", find: findPrivateKeyTail},
	}
	for _, keyword := range []string{"pass", "pwd", "secret", "token", "key"} {
		triggers = append(triggers, trigger{keyword: keyword, find: findNamedSecret})
	}
	return append(triggers, prefixTriggers()...)
}

// scan goes through text once and applies the rules whose keywords it meets.
func scan(text string) []finding {
	index := keywords()
	own := ownSearch{text: text}
	gitleaks := gitleaksSearch{text: text, candidates: findCandidates(text)}
	for i := 0; i+1 < len(text); i++ {
		slot := bucket(text[i], text[i+1])
		if i+2 < len(text) && index.thirds[slot]&(1<<(text[i+2]&31)) == 0 {
			continue
		}
		triggers := index.triggers[slot]
		for j := range triggers {
			switch t := &triggers[j]; {
			case !hasPrefixFold(text[i:], t.keyword):
			case t.rule != nil:
				gitleaks.add(t.rule, span{i, i + len(t.keyword)})
			default:
				own.try(t, i)
			}
		}
	}
	return append(own.findings, gitleaks.run()...)
}

// An ownSearch applies our own rules to one text.
type ownSearch struct {
	text     string
	findings []finding
	resume   map[*trigger]int // the end of the last long value that each has read
}

// try runs t at offset i. It does not read a long value again for each keyword
// inside it, which would take quadratic time.
func (s *ownSearch) try(t *trigger, i int) {
	const long = 256
	if i < s.resume[t] {
		return
	}
	f, ok := t.find(s.text, i)
	if ok {
		s.findings = append(s.findings, f)
	}
	if f.end-f.start > long {
		if s.resume == nil {
			s.resume = map[*trigger]int{}
		}
		s.resume[t] = f.end
	}
}
