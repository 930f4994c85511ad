package alike

import (
	"strings"
	"sync"

	"github.com/engram9/engram9/internal/judge/extract"
)

// A vocabulary holds stems.
type vocabulary struct {
	synonyms map[string]string
	light    map[string]bool // verbs that leave open which attribute is meant
	plural   map[string]bool // verbs that hold of many objects at once
	changes  map[string]bool // verbs that tell of a new value
	vague    map[string]bool // nouns that a restatement adds or drops freely
	sorts    map[string]bool // nouns that say what sort of thing a name names
	measures map[string]bool // nouns that name an attribute, and not a thing
}

var known = sync.OnceValue(func() *vocabulary {
	v := &vocabulary{synonyms: make(map[string]string)}
	for word, first := range groups(synonyms) {
		v.synonyms[stem(word)] = stem(first)
	}
	stems := func(words string) map[string]bool {
		s := make(map[string]bool)
		for w := range strings.FieldsSeq(words) {
			s[v.canonical(w)] = true
		}
		return s
	}
	v.light = stems(`use run go get handle do have hold power provide serve happen come take give make put sit live
		manage call process base back set need want allow keep pin stand rely operate drive configure default`)
	v.plural = stems("use depend support accept send speak know like call import include contain talk review expose handle have need work read write")
	v.changes = stems(`bump move switch migrate upgrade downgrade raise lower increase decrease reduce cut shorten lengthen
		extend double halve triple rename replace swap relocate reschedule relicense rebuild rebuilt postpone slip change update rewrite rewrote port
		resize enlarge shrink shrank grow grew scale drop hand transfer pass inherit adopt become convert tighten relax
		loosen trim widen turn push pull promote revise adjust boost expand reassign succeed supersede`)
	v.vague = stems("service app system job tool thing user provider vendor code process long full new business good home tech nightly daily weekly monthly real")
	v.sorts = stems("pipeline client policy step file instance framework runner stack setting point function data cluster team server endpoint library api host tier toolchain engine project repository site")
	v.measures = stems(`limit size version port timeout expire keep interval level rate threshold length count period window
		time day date cost budget region address url owner format protocol target default minimum number schedule gate traffic
		own contact colour start end due delay memory slo sla deadline frequency cadence amount duration percentage location quantity total`)
	return v
})

// own is the stem of every word for being in charge.
const own = "own"

// synonyms are words that a restatement puts for each other.
const synonyms = `own owner ownership maintain maintainer responsible responsibility charge lead led chair head steward,
	keep retain retention store save persist, expire expiry expiration lifetime ttl valid last,
	limit cap throttle quota ceiling maximum max, minimum min oldest least floor, need require must,
	build bundle compile generate render produce, send ship deliver, fetch download pull, wait delay pause, test suite, host deploy,
	delete remove purge wipe reset torn tear destroy, start begin kick, end finish, release publish distribute,
	approve approval reviewer sign-off, retry attempt, replica pod instance, rotation rota shift, cost price pricing, budget spend,
	email mail e-mail, database db, repository repo, configuration config, production prod, development dev,
	kubernetes k8s, postgres postgresql, documentation doc, application app, directory folder, environment env,
	certificate cert, authentication auth, dependency dep, write implement, ticket issue, memory ram, pr prs, sign signature, infrastructure infra, colour color, address ip`

// phrases are rewritten before a text is read.
var phrases = strings.NewReplacer("pull request", "PR", "Pull request", "PR", "single sign-on", "SSO", "Single sign-on", "SSO",
	"end-to-end", "E2E", "End-to-end", "E2E", "times out", "has timeout", "time out", "have timeout",
	"takes care of", "handles", "is in charge of", "handles", "looks after", "maintains", "sign off", "approve",
	" twice", " 2 times", "half an hour", "30 minutes", "in place of", "instead of", " lasts ", " expires after ",
	"took over", "now owns", "taken over", "now owned", "takes over", "now owns", "taking over", "now owning",
	"these days", "now", "from now on", "now", "going forward", "now", "as well", "too", "at least", "minimum", "at most", "maximum")

var (
	cues      = extract.Set("now nowadays instead anymore no-longer again effective henceforth since today yesterday recently")
	additions = extract.Set("also too another additional additionally second")
	doubts    = extract.Set("might maybe perhaps could would if unless whether consider propose proposal probably todo")
	formerly  = extract.Set("not replace previously formerly")
	periods   = extract.Set("sprint week weekend month quarter year morning release")
	rhythms   = extract.Set("hourly daily nightly weekly biweekly fortnightly monthly quarterly yearly annually")
	recurs    = extract.Set("every each a an per")
	hours     = extract.Set("midnight noon am pm utc morning afternoon evening")
	spans     = extract.Set("ms millisecond s sec second m min minute h hr hour d day night week fortnight month quarter year")
	sizes     = extract.Set("byte kb mb gb tb kib mib gib tib mi gi megabyte gigabyte terabyte")
	forbids   = extract.Set("forbidden blocked banned prohibited disallowed disabled optional deprecated no without")
	permits   = extract.Set("allowed permitted enabled mandatory required compulsory")
)

// particular reports whether t helps to tell one thing from another.
func (v *vocabulary) particular(t term) bool {
	return !v.vague[t.stem] && !v.measures[t.stem] && !v.sorts[t.stem]
}

func (v *vocabulary) canonical(word string) string {
	s := stem(word)
	if first, ok := v.synonyms[s]; ok {
		return first
	}
	return s
}

// stem strips endings, so that "resizer", "resized" and "resizing" are one word.
func stem(w string) string { return strip(strip(w)) }

func strip(w string) string {
	if strings.ContainsFunc(w, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return w
	}
	for _, ending := range []string{"ment", "ing", "ed", "ion", "er", "ance"} {
		if s, ok := strings.CutSuffix(w, ending); ok && len(s) >= 3 && (len(s) > 3 || ending == "ing" || ending == "ed") {
			w = s
			break
		}
	}
	if n := len(w); n > 3 && (w[n-1] == 'e' || w[n-1] == w[n-2]) {
		return w[:n-1]
	}
	if s, ok := strings.CutSuffix(w, "y"); ok && len(s) > 2 {
		return s + "i"
	}
	return w
}
