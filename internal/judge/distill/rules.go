package distill

import (
	"slices"
	"strings"

	"github.com/engram9/engram9/internal/judge/extract"
)

const (
	we      = `we(?:'ve| have|'re| are|'ll| will)?(?: all| also| now| just| finally| already| officially| generally| usually| normally| mostly| strictly| actually| really)*`
	article = `(?:the|a|an|my|your|some|any more|anything|me|to (?:prod|production|staging|main|master)$)\b`
	// subject is a few words with no pronoun to begin them.
	subject = `(?:[^\s,]+ ){1,7}?`
)

var (
	ourWay = begins(`we|our`)

	// The word after "always" is a bare verb in a rule, and anything else in a complaint.
	absolute = compile(`^(?:(?:you (?:should|must|need to|have to|can)|(?:we|i) want to|make sure (?:to|you)|be sure to|remember to|to|i (?:want|need|'d like) you to) )?(?:always|never(?: ever)?|` + dont + ` ever),? ([a-z-]+) \S`)
	notBare  = compile(`^(?:\w*[^su]s|\w+[^e]ed|\w{3,}ing|the|an?|mind|been|seen|heard|had|got|knew|thought|saw|did|was|said|gonna|happy|good|nice|fun|in|on|at|with|when|again|too|so|forget|i|you|we)$`)
	occasion = begins(`(?:whenever|every time|each time|any ?time|when|before|after) (?:you )?[^,]+, (?:please |always |also |just )*(?:` + verbs + `|` + dont + `)`)
	oneOff   = begins(`after|(?:when|before) (?:you(?:'re|'ve| are| have| finish| get| do| start| go| continue)|that|this|it|the|i|we)`)

	decided = begins(`(?:` + we + `|(?:the |our )?(?:\w+ )?team(?: has| have)?|i(?:'ve| have)?) (?:decided|agreed|settled on|(?:chose|chosen|picked) \S+ \S+|opted|standardi[sz](?:ed|ing|e)|adopt(?:ed|ing)|committed to)|` +
		we + ` (?:(?:switch|migrat)(?:ed|ing) (?:\S+ ){0,2}(?:from|to|off|away)|mov(?:ed|ing) (?:\S+ ){0,3}(?:from|off|away|over to)|dropp(?:ed|ing) (?:support|\S+ (?:.*support|and|in favou?r|for|because|last|entirely|altogether)|\S+$)|ditch(?:ed|ing)|deprecat(?:ed|ing)|banned|retired|stopped (?:using|supporting)|no longer|(?:not|never) (?:be |going to )?(?:support|us|allow)\w+|replaced \S+ with|went with)|` +
		`(?:` + we + `|let'?s)(?: gonna| going to)? (?:go(?:ing)? with|stick(?:ing)? (?:with|to)|stay(?:ing)? (?:with|on)|standardi[sz]e on|settle on|adopt)|` +
		`(?:let'?s|we'll|we will|we're (?:gonna|going to)) (?:use|switch to) (?:\S+ ){1,3}(?:for|everywhere|across)|` +
		`(?:the |our )(?:final )?decision (?:is|was)|the (?:minimum|maximum|oldest|official|preferred|canonical) .* is|(?:it'?s )?(?:decided|settled)[:,] \S+|.*, (?:that'?s|it'?s) (?:decided|settled|final)|let'?s (?:keep|put|make|store) (?:all|every)`)
	errand = words(`to (?:take|leave|call it|wait|try|look|give|skip|stop for|grab|check|revert|meet|talk|postpone|cancel|investigate|disagree|fix)|you(?:'d| would)|first$|(?:a|the) (?:break|day|call|meeting)`)

	liking = begins(`i(?:'d| would)?(?: really| much| strongly| generally| usually| always| personally| just| do)* (?:prefer \S+ \S+|rather .* than|rather not (?:use|have|depend|add))|i prefer|i(?:'d like| would like| want) (?:all|every|you to always)|my (?:\w+ )?(?:preference|style|convention|rule(?: of thumb)?) is|` +
		`i (?:always|never|generally|usually) (?:want|like|use|write|squash|rebase)|i (?:` + dont + `|never) (?:ever )?want (?:to see|any|you)|we prefer|prefer|favou?r|call me \w+(?:,|$)`)
	taste   = compile(`^i(?: really| just)? (?:like|hate|dislike|can'?t stand|` + dont + ` (?:like|want)|want|expect)(?: it when you| when you)? (.+)`)
	notKind = begins(article + `|it|how|what|where|when|to|you|that|this|both|us|them|our|more|working|being|going|trying|looking`)

	custom = begins(we + ` (?:(?:only|always|never|` + dont + `|can'?t|cannot|can only|must(?: not)?|mustn'?t|have to|need to keep|are not allowed to|aren'?t allowed to|not allowed to) )*(?:` + habits + `|host|do \w+ing)|we (?:can'?t|cannot) (?:upgrade|remove|drop|change|break|rename) .* because|we have a (?:\S+ ){1,3}(?:requirement|policy|rule|convention)|we (?:` + dont + ` |only )?do \w{4,} \w+|` +
		`we(?: should| must| can)? (?:always|never)|we must|we(?:'re| are) (?:an? \S+ shop|not allowed|required to|(?:stuck|locked|pinned) (?:on|to))|` +
		`(?:our|the|team|house|company) (?:\S+ )?(?:convention|policy|rule|standard|style)(?: here)? is|(?:this|our) ` + project + ` (?:only )?(?:uses|follows|targets|requires|supports|does(?:n'?t| not) (?:use|allow))`)
	complaint = words(`we (?:always|never|keep) (?:get|got|see|saw|hit|had|did|end|seem|forget|run into|\w{2,}ed|\w{3,}ing)|keep \w+ing|we must (?:be|have (?:an?|\w+e[dn]))|^we (?:` + habits + `) (?:the|a|an) .*\b(?:to|in|and)|^we (?:can'?t|cannot|` + dont + `) \w+$`)

	prohibited = begins(subject + `(?:is|are) (?:strictly )?(?:not allowed|not permitted|forbidden|banned|prohibited|off[- ]limits|mandatory|the (?:single )?source of truth|frozen|append-only)|` +
		`only ` + subject + `(?:is allowed|are allowed|can|may)|(?:nobody|no one|nothing) (?:should|may|is allowed|goes|gets|ships|pushes|merges)|under no circumstances|you (?:must not|mustn'?t|may not|are not allowed to|should not ever)|make sure (?:that )?(?:every|each|any|all new)`)
	obliged   = compile(`^(` + subject + `)(must(?:n'?t)?|should(?:n'?t)?|ha(?:s|ve) to|needs?|requires?|may not|may only|cannot|can'?t|can only|can never|always go(?:es)?|(?:go(?:es)?|lives?|belongs?) (?:in|into|under|next to|through))\b(.*)`)
	every     = begins(`all|every|each|any|anything|everything|no|new`)
	universal = begins(`every|each|any`)
	faulty    = words(`time(?:s|d)? out|timing out|blank|crash\w*|reproduce|expired|so slow|keeps \w+ing|be seeing`)
	plural    = compile(`^(?:\S+ ){0,3}(?:\w+[^su\W]s|code|data|money|config|sql|logic|text|copy|config\w*|state|documentation|input) (?:(?:in|on|to|for|from|under|that) .*)?$`)
	person    = words(`i|you|we|it|that|this|there|he|she|they|them|these|those|someone|something|and|but|so|if|when|because`)
	guess     = begins(` (?:\w{3,}ing|an?|wrong|fine|have (?:been|\w+ed|\w+en)|be (?:an?|the|some\w*|wrong|broken|stale|\w{3,}ing|fine|ok|good|there|done|fixed|updated|green)|pass|work|now|fixing|updating|to be (?:fixed|updated)|up|down|red|green|find|connect|log ?in|see|reach|missing)`)
	measured  = begins(` (?:follow|use|two|three|\d+|at least)`)
	firmly    = begins(` (?:not |ever )?(?:always|never|only|\w+ within|stay|remain|support|exceed|go through|run on|be (?:kept|backwards?|compatible|under|at (?:least|most)))`)

	forbidding = compile(`^(?:` + dont + ` (?:` + habits + `|add|edit|include|leave|end|start|create|make)|avoid|stop \w+ing|quit \w+ing|no more|only use) (.+)`)
	choosing   = compile(`^(?:use|write|keep|put|name|indent with|stick (?:to|with)) (.+)`)
	contrast   = words(`not|never|instead of|rather than|over|for (?:all|every|new|any)|everywhere`)
	manner     = begins(`(?:keep (?:your |all |the )?(?:answers|replies|responses|explanations|commits|commit messages|prs|functions)|(?:answer|reply|respond|talk to me) in|be (?:more )?(?:concise|brief|terse))`)
	local      = words(`here|there(?:[^']|$)|first|then|instead$`)
	banning    = compile(`^no \S+(?: \S+){0,2} (?:in|on|please)\b`)

	telling  = compile(`^(` + subject + `)(?:` + stative + `|moved|(?:was|were|got) (?:renamed|moved|replaced|deprecated))\b \S`)
	opposing = compile(`\w,? (?:and )?(?:not|never) \S|\banymore\b|\bno longer\b`)
	denying  = words(`(?:is|are|does|do|did|was|were|has|have|will|'s|'re) (?:not|never)`)
)

// explicit returns the kind of a sentence whose own words say that it is lasting.
func explicit(s string) Kind {
	if m := absolute().FindStringSubmatch(s); m != nil && (imperative.MatchString(m[1]) && !strings.Contains(m[1], "-") || !notBare.MatchString(m[1])) {
		return Constraint
	}
	switch {
	case faulty.MatchString(s) && !strings.Contains(s, "never"):
	case smallTalk.MatchString(s) && !custom.MatchString(s):
	case decided.MatchString(s) && !errand.MatchString(s):
		return Decision
	case liking.MatchString(s) && !particular.MatchString(s):
		return Preference
	case custom.MatchString(s) && !complaint.MatchString(s), prohibited.MatchString(s):
		return Constraint
	}
	return ""
}

// implied returns the kind of a sentence that is lasting by its cues, or because it
// speaks of a whole class of things.
func implied(s string, c cues) Kind {
	switch {
	case occasion.MatchString(s) && !oneOff.MatchString(s), obligation(s):
		return Constraint
	case manner.MatchString(s), general(taste, s) && (practice.MatchString(s) || strings.Contains(s, "when you") || contrast.MatchString(s)) && !trouble.MatchString(s) && (!strings.HasPrefix(s, "i want") || contrast.MatchString(s)):
		return Preference
	case general(forbidding, s), general(choosing, s) && contrast.MatchString(s) && !particular.MatchString(s):
		return Constraint
	case c.permanent && (imperative.MatchString(s) || forbidding.MatchString(s) || directing.MatchString(s)):
		return Constraint
	case banning.MatchString(s) && !trouble.MatchString(s) && !nothing.MatchString(s):
		return Constraint
	}
	m := telling().FindStringSubmatch(s)
	switch {
	case m == nil || person.MatchString(strings.TrimPrefix(m[1], "we ")) || imperative.MatchString(s) && !plural.MatchString(m[1]) || smallTalk.MatchString(s):
	case c.permanent && !trouble.MatchString(m[1]):
		return Constraint
	case codeUnit.MatchString(m[1]) || trouble.MatchString(s) || local.MatchString(s) || progressive.MatchString(s):
	case sweeping.MatchString(s):
		return Constraint
	case c.correcting, opposing.MatchString(s) && !denying.MatchString(s):
		return Correction
	case c.informing, c.permanent:
		return Constraint
	}
	return ""
}

var (
	directing   = begins(dont + `|no \w+|we (?:will|should|'ll)|we'll|let'?s|i (?:want|need|expect|'d like)|i'd like|you (?:should|must|can)|only|all|every`)
	nothing     = begins(`no (?:luck|change|changes|difference|idea|need|rush|worries|output|results?|response|logs?|data|sign|effect|tests?|such|one|clue|way)`)
	particular  = words(`(?:prefer|rather)(?: you| we| to| not)* (?:\w+ )?(?:the|that|this|it)|(?:all|every) the|prefer to (?:do|wait|see|check|look)|^use \S+ to|^write the`)
	sweeping    = begins(`all (?:\S+ ){1,4}(?:are|is|use) (?:stored|kept|written|named|prefixed|in|\S+ \S+ strings)|all (?:\S+ ){1,2}use`)
	stack       = begins(`we(?:'re| are) (?:all )?(?:on \S+ \d+|using)|we run|our (?:\w+ ){1,2}(?:is|runs on|uses|is (?:written|built|hosted) \w+)`)
	progressive = words(`(?:is|are|isn'?t|aren'?t)(?: not)? \w{3,}ing`)
)

// general reports whether a pattern matches, with an object that is a kind of thing
// ("lodash", "default exports") and no one thing ("the helper").
func general(p pattern, s string) bool {
	m := p().FindStringSubmatch(s)
	return m != nil && !notKind.MatchString(m[1]) && !local.MatchString(m[1])
}

// obligation reports whether s binds a whole class of things, or one thing for good.
func obligation(s string) bool {
	m := obliged().FindStringSubmatch(s)
	if m == nil || person.MatchString(strings.Replace(m[1], " that ", " ", 1)) || ordering.MatchString(s) || strings.HasSuffix(s, " first") || nothing.MatchString(s) || faulty.MatchString(s) {
		return false
	}
	who, modal := m[1], m[2]
	if guess.MatchString(m[3]) && !(universal.MatchString(who) && strings.HasPrefix(m[3], " a")) {
		return false
	}
	if strings.HasPrefix(who, "the ") || strings.HasPrefix(who, "my ") {
		binding := strings.HasPrefix(modal, "must") || strings.HasSuffix(modal, " to") || strings.HasPrefix(modal, "should")
		return binding && firmly.MatchString(m[3]) && !codeUnit.MatchString(who)
	}
	if strings.HasPrefix(modal, "need") && strings.HasPrefix(m[3], " to ") || strings.HasPrefix(modal, "can") {
		// These tell of a chore or a fault as often as of a rule.
		return firmly.MatchString(strings.TrimPrefix(m[3], " to")) || universal.MatchString(who) || modal == "can only" || modal == "can never" || strings.HasPrefix(m[3], " leave")
	}
	if (strings.HasPrefix(modal, "should") || strings.HasPrefix(modal, "need")) && !every.MatchString(who) {
		return firmly.MatchString(m[3]) || measured.MatchString(m[3])
	}
	return every.MatchString(who) || plural.MatchString(who) || firmly.MatchString(m[3])
}

var codeUnit = words(`the (?:\S+ )?(?:function|method|loop|test|button|variable|result|output|input|value|list|modal|field|file|line|response|argument|call|diff|import|name)`)

// The same grammar serves a policy ("use tabs, not spaces") and a passing remark ("use
// 3 retries, not 5"). So all but the plainest forms need an anchor too: a name, or a
// word for something that outlasts a task.

var (
	name     = compile("`[^`]+`" + `|[a-z][A-Z]|\b[A-Z]{2,}|[\w,] [A-Z][a-z]|\w[_/]\w|\w/(?:\s|$)|[a-z]\.[a-z]{2}`)
	used     = compile(`\b(?:use|using|(?:go|going|stick|sticking) with) ([a-z][a-z-]+)(?:[,.]|$| for\b)`)
	practice = words(`(?:code|function|class(?:es)?|test|comment|docstring|commit|pr|pull request|review|approval|diff|naming|type|import|export|style|syntax|tab|space|quote|semicolon|` +
		`answer|explanation|emoji|abstraction|dependenc(?:y|ie)|framework|librar(?:y|ie)|package|module|component|interface|orm|mock|fixture|constant|exception|panic|` +
		`error (?:message|handling)|log|logging|doc|documentation|changelog|branch(?:es)?|tag|release|version|migration|schema|column|table|quer(?:y|ie)|endpoint|api|id|` +
		`timestamp|date|secret|credential|password|token|flag|handler|indent\w*|name|argument|inheritance|return|global|async|callback|convention|lint\w*|format\w*|merge|rebase|squash|spelling)s?`)
	system = words(`(?:port|database|db|service|server|cluster|region|bucket|queue|host|domain|repo|staging|prod|production|sandbox|backend|frontend|pipeline|runner|gateway|warehouse|` +
		`branch|tenant|customer|account|invoice|retention|fiscal|lead|limit|quota|policy|license|licence|timezone|team|owner|deploy|release|api|schema|config|secret|id|version)s?`)
)

// named reports whether text names a product, a person or something in code.
func named(text string) bool {
	if m := used().FindStringSubmatch(mask(text)); m != nil && !notKind.MatchString(m[1]) {
		if w := extract.Read(m[1]).Words; len(w) > 0 && w[0].Is&(extract.Listed|extract.Function|extract.Verbal) == 0 {
			return true
		}
	}
	return name.MatchString(text) || namesProduct(text)
}

func namesProduct(text string) bool {
	return slices.ContainsFunc(extract.Read(text).Words, func(w extract.Word) bool { return w.Is&extract.Product != 0 })
}

var (
	plainest = words(`always|never|ever|must|only|allowed|forbidden|off[- ]limits|policy|convention|rule|decided|agreed|settled|standardi[sz]\w+|no longer|prefer \S+(?: \S+)? (?:over|to)|call me`)
	// trial is a choice that may be for the step in hand.
	trial = begins(`let'?s|i'?m|i'?ll|we'll`)
)

// anchored reports whether a sentence of some kind is about anything that lasts.
func anchored(kind Kind, text, masked string) bool {
	switch {
	case kind == Decision && trial.MatchString(masked):
		return named(text) || contrast.MatchString(masked) || plainest.MatchString(masked)
	case kind == Correction:
		return namesProduct(text) || system.MatchString(masked)
	}
	return plainest.MatchString(masked) || practice.MatchString(masked) || system.MatchString(masked) || named(text)
}
