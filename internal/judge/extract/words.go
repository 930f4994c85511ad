package extract

import (
	"slices"
	"strings"
	"sync"
)

// A class is a set of the parts that a word can play.
type class uint64

const (
	punct    class = 1 << iota
	stop           // punctuation that ends a sentence
	literal        // a code span or quotation
	opaque         // a redaction marker, or a script written without spaces
	genitive       // the 's of a possessive
	number         // starts with a digit

	article    // the, our: points at one thing
	determiner // any other
	pronoun
	preposition
	conjunction
	subordinator
	auxiliary
	modal
	adverb
	negation
	filler  // changes nothing that is claimed
	hedge   // puts the claim in doubt, or in another time
	leaning // needs the sentence before
	timely  // names a time
	dating  // may start the name of one

	base
	third
	past
	participle
	gerund
	nounish  // a verb that is as often a noun
	speech   // a verb that a clause may follow
	personal // a verb that people do, or a role that they hold
	eventful // a verb whose past tense tells of an occasion
	changing // a verb whose past tense tells of a lasting change

	generic     // a kind of thing, rarely its whole name
	common      // an everyday noun, never a person's name
	product     // a well-known piece of technology
	environment // where a thing runs
	modifier    // narrows an attribute
	descriptive // written with a capital, yet no name

	finite    = base | third | past
	verbal    = finite | participle | gerund
	functions = punct | opaque | genitive | article | determiner | pronoun | preposition |
		conjunction | subordinator | auxiliary | modal | adverb | negation
)

var wordLists = []struct {
	class class
	words string
}{
	{article, "the our"},
	{determiner, `a an this that these those my your his her its their each every all any some no another other
		both either neither many most several few such`},
	{pronoun, `we i you he she it they us me him them there here who what which everyone everybody someone somebody
		anyone nobody everything something anything nothing`},
	{preposition, `of in on at to for from with without by via into onto over under about between through during per
		across behind against within inside outside as like than up down out off away since until till before after
		instead except using around near above below`},
	{conjunction, "and or but nor so yet plus &"},
	{subordinator, `when whenever once if unless while because although though whereas where whether how why before
		after until since`},
	{modal, "will would can could may might must shall should"},
	{negation, "not never"},
	{adverb, `now currently also always never still just only already again often sometimes too very then soon ever
		anymore everywhere first rather back even later together please maybe perhaps almost longer however
		therefore otherwise well twice actually`},
	{filler, "now currently actually finally officially fyi btw please"},
	{hedge, `maybe perhaps probably possibly apparently supposedly reportedly old previous former original proposed
		planned proposal idea option example alternative suggested possible candidate second third next last extra
		additional one typical expected wrong temporarily temporary briefly partly partially mostly almost nearly`},
	{leaning, `it its they them their he she him his her this that these those there here so because then therefore
		however also but otherwise instead too thus hence such both same other another former latter which
		except still only again`},
	{timely, `today yesterday tomorrow tonight ago monday tuesday wednesday thursday friday saturday sunday
		january february april june july august september october november december`},
	{dating, "this last next earlier q1 q2 q3 q4 eod eow march jan feb mar apr jun jul aug sep oct nov dec " + numerals},
	{personal, `engineer developer manager lead designer maintainer owner founder ceo cto intern contractor architect
		reviewer contact expert colleague teammate analyst admin director sre pm dba vacation holiday allergic
		responsible charge on-call birthday timezone email phone pronouns editor favorite favourite`},
	{generic, `service server app application api system database db worker job site website project repo repository
		tool library module package cluster pipeline gateway proxy client queue team bot daemon`},
	{common, `data code file user customer time day week month year thing people way work note issue problem error
		name type value list number index version test build page docs documentation config security marketing
		sales finance legal support product design engineering platform infra ops billing payment checkout search
		frontend backend auth mobile session token backup migration secret password feature image commit branch
		tooling convention preference todo outage incident bug standup management compliance`},
	{environment, "staging production prod dev development qa sandbox canary preview local"},
	{modifier, `read write idle connect connection request response query lock retry pool batch page rate log
		logging max maximum min minimum default preferred favorite favourite memory cpu disk heap buffer upload
		download file body payload poll polling refresh http https grpc admin metrics debug health base replica
		thread startup shutdown coverage tech ip time phone release due target supported required`},
	{descriptive, `tbd ooo eol lts ok remote away new unknown wrong english french german spanish italian portuguese dutch
		swedish polish russian chinese japanese korean indian american british irish canadian brazilian australian`},
	{product, `postgres postgresql mysql mariadb sqlite mongodb mongo redis memcached cassandra dynamodb clickhouse
		elasticsearch opensearch kafka rabbitmq nats nginx apache caddy envoy haproxy docker podman kubernetes k8s
		helm terraform pulumi ansible puppet chef vault consul jenkins circleci travis buildkite github gitlab
		bitbucket git jira slack notion linear sentry datadog grafana prometheus stripe heroku vercel netlify
		cloudflare aws azure gcp node node.js nodejs deno bun python ruby java kotlin swift rust golang php scala
		elixir typescript javascript react vue angular svelte next.js django flask rails spring laravel npm pnpm
		yarn pip poetry pipenv pdm uv conda cargo maven gradle bazel cmake webpack vite esbuild rollup babel eslint
		prettier biome ruff gofmt rustfmt jest vitest mocha pytest rspec playwright cypress prisma linux ubuntu
		debian alpine windows macos android chrome firefox safari vim neovim emacs vscode dependabot renovate
		airflow spark snowflake celery sidekiq claude copilot bash zsh`},
}

// Verbs are listed in their base form. Irregular ones spell out their past
// tense and participle after colons.
var verbLists = []struct {
	class class
	verbs string
}{
	{0, `use run:ran:run need require depend listen live serve contain include provide expose accept reject allow
		return send:sent receive take:took:taken keep:kept hold:held get:got give:gave:given go:went:gone
		come:came:come become:became:become put:put add remove delete create generate avoid ensure follow enable
		disable install configure define validate verify apply handle manage talk connect belong exist happen occur
		expire retain stay remain seem look begin:began:begun wait try ask tell:told see:saw:seen find:found
		choose:chose:chosen consider investigate rotate renew remind remember forget:forgot:forgotten publish
		consume emit encrypt authenticate compile execute invoke sit:sat rely treat bring:brought let:let pay:paid
		buy:bought lose:lost prevent ignore skip wrap submit bind:bound revisit evaluate prune implement
		communicate resolve finish start stop arrive pass leave:left speak:spoke:spoken describe explain deprecate`},
	{nounish, `build:built test log cache store host request process support check commit push pull call read:read
		write:wrote:written work point report map queue route schedule trigger list name mark tag pin format lint
		load save sync retry limit cost:cost default import export open close clean clear reset:reset set:set
		make:made document track monitor match block cover control scale plan design sign back time filter index
		refresh flush rebase squash edit copy share review benchmark profile debug search email ping turn cut:cut
		refactor audit archive split:split rewrite:rewrote:rewritten upload download land target drain seed branch end`},
	{speech, "say:said think:thought believe mean:meant know:knew:known assume show:showed:shown suggest mention"},
	{personal, `prefer like love hate dislike want enjoy own maintain lead:led review approve mentor say:said
		think:thought believe know:knew:known decide agree join meet:met ask tell:told fix merge speak:spoke:spoken
		write:wrote:written leave:left suggest mention`},
	{eventful, `fail break:broke:broken happen occur go:went:gone meet:met lose:lost find:found run:ran:run discuss
		discover notice restore take:took:taken spend:spent resolve delete join leave:left finish kill`},
	{eventful | nounish, `crash deploy release ship fix merge revert roll restart cause hit:hit time spike leak
		hang:hung launch patch reboot page`},
	{changing, "migrate replace rename raise lower reduce adopt ditch retire decommission become:became:become"},
	{changing | nounish, "change switch move upgrade downgrade update increase decrease bump drop set:set"},
}

var auxiliaries = map[string]word{
	"be": {base, "be"}, "is": {third, "be"}, "are": {base, "be"}, "am": {base, "be"},
	"was": {past, "be"}, "were": {past, "be"}, "been": {participle, "be"}, "being": {gerund, "be"},
	"have": {base, "have"}, "has": {third, "have"}, "had": {past | participle, "have"},
	"do": {base, "do"}, "does": {third, "do"}, "did": {past, "do"},
}

// A word is an entry of the lexicon.
type word struct {
	class class
	lemma string // a verb's base form
}

var lexicon = sync.OnceValue(func() map[string]word {
	words := make(map[string]word, 2048)
	for _, list := range wordLists {
		for w := range strings.FieldsSeq(list.words) {
			words[w] = word{class: words[w].class | list.class}
			if list.class&(common|generic) != 0 {
				words[plural(w)] = word{class: words[plural(w)].class | common}
			}
		}
	}
	for _, list := range verbLists {
		for entry := range strings.FieldsSeq(list.verbs) {
			lemma, _, _ := strings.Cut(entry, ":")
			inflect(entry, func(form string, c class) {
				if c&(base|third) == 0 {
					c |= list.class &^ nounish
				} else {
					c |= list.class
				}
				words[form] = word{words[form].class | c, lemma}
			})
		}
	}
	for form, w := range auxiliaries {
		words[form] = word{w.class | auxiliary, w.lemma}
	}
	return words
})

// inflect yields every form of a verb. Where spelling might double the last
// letter it yields both spellings: the wrong one matches nothing.
func inflect(entry string, yield func(form string, c class)) {
	forms := strings.Split(entry, ":")
	verb := forms[0]
	stem := strings.TrimSuffix(verb, "e")
	doubled := verb + verb[len(verb)-1:]
	yield(verb, base)
	yield(plural(verb), third)
	yield(stem+"ing", gerund)
	yield(doubled+"ing", gerund)
	switch {
	case len(forms) > 1:
		yield(forms[1], past)
		yield(forms[len(forms)-1], participle)
	case endsInConsonantY(verb):
		yield(verb[:len(verb)-1]+"ied", past|participle)
	default:
		yield(stem+"ed", past|participle)
		yield(doubled+"ed", past|participle)
	}
}

func endsInConsonantY(w string) bool {
	return len(w) > 2 && w[len(w)-1] == 'y' && !strings.Contains("aeiou", w[len(w)-2:len(w)-1])
}

func hasSuffix(w string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(s string) bool { return strings.HasSuffix(w, s) })
}

func plural(w string) string {
	switch {
	case endsInConsonantY(w):
		return w[:len(w)-1] + "ies"
	case w == "go" || hasSuffix(w, "s", "x", "ch", "sh"):
		return w + "es"
	}
	return w + "s"
}

// singular undoes a regular plural, and leaves any other word as it is.
func singular(w string) string {
	switch {
	case len(w) < 4 || hasSuffix(w, "ss", "us", "is") || lexicon()[w].class&product != 0 || oneOf(w, "https news"):
		return w
	case strings.HasSuffix(w, "ies"):
		return w[:len(w)-3] + "y"
	case hasSuffix(w, "sses", "xes", "nches", "tches", "shes"):
		return w[:len(w)-2]
	}
	return strings.TrimSuffix(w, "s")
}

// oneOf reports whether w is among the space-separated words of list.
func oneOf(w, list string) bool {
	for list != "" {
		var entry string
		if entry, list, _ = strings.Cut(list, " "); entry == w {
			return true
		}
	}
	return false
}

// Set returns the set of the space-separated words of a list.
func Set(list string) map[string]bool {
	s := make(map[string]bool)
	for w := range strings.FieldsSeq(list) {
		s[w] = true
	}
	return s
}
