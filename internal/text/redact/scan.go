package redact

import (
	"slices"
	"strings"
	"sync"
)

// A trigger starts a rule where its keyword occurs. It has one of places, find and rule.
type trigger struct {
	keyword string                                   // two or more bytes, in lower case
	places  func(s *search, i int)                   // offers the places where a secret may stand
	find    func(text string, i int) (finding, bool) // knows a secret by its shape
	rule    gitleaksRule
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
		{keyword: "@tcp(", places: (*search).readDataSource},
		{keyword: "cookie", places: (*search).readCookieHeader},
		{keyword: "<table", places: (*search).readHTMLTable},
		{keyword: "insert ", places: (*search).readInsert},
		{keyword: "identified ", places: (*search).readIdentifiedBy},
		{keyword: "data:", places: (*search).readKubernetesSecret},
		{keyword: "echo ", places: (*search).readPipedPassword},
		{keyword: "authorization", find: findAuthorization},
		{keyword: "bearer ", find: func(text string, i int) (finding, bool) { return findToken(text, i+len("bearer ")) }},
		{keyword: "-----begin", find: findPrivateKey},
		{keyword: "-----end", find: findPrivateKeyTail},
	}
	triggers = append(triggers, after(func(s *search, i int) { s.readOn(i, false) }, "log in as", "login as", "sign in as")...)
	// "code" alone is too common to look at.
	triggers = append(triggers, after(func(s *search, i int) { s.findNamed(i - len("code")) }, "recovery code", "backup code")...)
	triggers = append(triggers, after((*search).readOracleLogin, "oracle:thin:", "sqlplus ")...)
	for keyword := range strings.FieldsSeq(nameKeywords) {
		triggers = append(triggers, trigger{keyword: keyword, places: (*search).findNamed})
	}
	for keyword := range strings.FieldsSeq(queryNames) {
		triggers = append(triggers, trigger{keyword: keyword + "=", places: (*search).readQueryParameter})
	}
	logins := after((*search).readLogin, " / ", "`/", "admin/", "admin:", "root/", "root:")
	return slices.Concat(triggers, commandTriggers(), logins, prefixTriggers(), foreignTriggers())
}

// after returns the triggers that call read at the end of each keyword.
func after(read func(s *search, i int), keywords ...string) (triggers []trigger) {
	for _, keyword := range keywords {
		triggers = append(triggers, trigger{keyword: keyword, places: func(s *search, i int) { read(s, i+len(keyword)) }})
	}
	return triggers
}

// scan goes through text once and applies the rules whose keywords it meets.
// The text may be a value that is stored under a name.
// It also reports whether the text may have another language's word for a password.
func scan(name, text string) (_ []finding, foreign bool) {
	index := keywords()
	own := search{text: text}
	own.readField(name)
	own.readPgpass()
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
			case t.places != nil:
				t.places(&own, i)
			default:
				own.try(t, i)
			}
		}
	}
	for _, w := range gitleaks.windows {
		own.findings = append(own.findings, w.rule.find(text, w.span)...)
	}
	return own.findings, own.foreign
}

// A search applies our own rules to one text.
type search struct {
	text     string
	findings []finding
	foreign  bool

	// How far things have been read, so that none is read twice.
	lastName, longValueEnd, readOnEnd, tableEnd, htmlTableEnd, blockEnd, insertEnd, cookiesEnd int
	resume                                                                                     map[*trigger]int // the end of the last long value that each has read
}

// longValue is the length from which reading a value again is too slow.
const longValue = 256

// try runs t at offset i. It does not read a long value again for each keyword
// inside it, which would take quadratic time.
func (s *search) try(t *trigger, i int) {
	if i < s.resume[t] {
		return
	}
	f, ok := t.find(s.text, i)
	if ok {
		s.findings = append(s.findings, f)
	}
	if f.end-f.start > longValue {
		if s.resume == nil {
			s.resume = map[*trigger]int{}
		}
		s.resume[t] = f.end
	}
}
