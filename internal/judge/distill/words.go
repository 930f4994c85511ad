package distill

import (
	"regexp"
	"slices"
	"strings"

	"github.com/engram9/engram9/internal/text/lazy"
)

// A pattern is compiled at first use, so that other commands start no slower for it.
type pattern func() *regexp.Regexp

func compile(expr string) pattern { return lazy.Regexp(expr) }

func words(expr string) pattern  { return compile(`\b(?:` + expr + `)(?:\b|$)`) }
func begins(expr string) pattern { return compile(`^(?:` + expr + `)(?:\b|$)`) }

// leading matches a lead-in with the punctuation after it.
func leading(expr string) pattern {
	return compile(`^\**(?:` + expr + `)(?:\**[\s,:;.!—–]+(?:[-*]+ )?|$)`)
}

func (p pattern) MatchString(s string) bool { return p().MatchString(s) }

// containsAny reports whether s has any of parts. Trying a pattern at every byte costs far
// more, so those that every line meets are tried only on text that could match.
func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

// These match masked text, which is in lower case.

const (
	dont    = `(?:don'?t|do not)`
	project = `(?:repo|repository|project|codebase|code base|team|company|org|monorepo|shop)`
	// habits are the verbs of a way of working, as against a single step.
	habits = `use|commit|push|merge|rebase|squash|log|mock|store|hard-?code|import|deploy|release|ship|expose|rely|depend|introduce|` +
		`allow|support|target|follow|require|pin|vendor|version|name|prefix|indent|format|force[- ]push|throw|swallow|suggest|abbreviate|keep|write|put`
	verbs = habits + `|add|run|fix|make|create|build|implement|change|update|remove|delete|rename|move|check|look|try|test|ask|tell|show|give|` +
		`open|read|edit|touch|revert|refactor|install|set|get|go|do|call|send|return|wrap|include|skip|stop|start|avoid|prefer|stick|answer|reply|` +
		`respond|explain|generate|regenerate|bump|tag|sign|document|validate|handle|leave|treat|mention|switch|replace|clean|sort|pass|take|be`
	// stative verbs tell how things are.
	stative = `is|are|isn'?t|aren'?t|has|have|uses?|runs?|lives?|listens?|go(?:es)?|belongs?|owns?|requires?|needs?|expects?|supports?|stays?|` +
		`comes?|means?|takes?|returns?|stores?|handles?|talks?|points?|deploys?|expires?|resets?|gets?|only|does(?:n'?t| not)|` + dont + `|can'?t|cannot`
	numbered = `(?:option|approach|version|plan|idea|step|line|number) (?:#?\d+\b(?:[^.]|$)|[a-d]\b|one|two|three)`
)

// Lead-ins are trimmed. All but fillers say something of what follows.
var (
	filler = leading(`ok(?:ay)?|k|so|and|but|also|oh|ah|hm+|um+|ugh|well|yeah|yes|yep|right|alright|cool|great|nice|good|fine|perfect|thanks|thank you|thx|` +
		`hey|hi|look|listen|wait|sorry|please|pls|plz|btw|by the way|anyways?|again|honestly|personally|seriously|lol|just|p\.?s|agreed|` +
		`(?:one (?:more|other|last)|another|last) thing|the thing is|(?:like|as) i (?:said|told you|mentioned)|for the (?:last|\w+th|third) time|i (?:already )?told you(?: before| to)?`)
	informing = leading(`fyi|fwiw|for what it'?s worth|heads[- ]up|for (?:context|the record|reference|your info(?:rmation)?)|(?:just )?so you know|note(?: that)?|nb|` +
		`to be clear|important|(?:quick |a )?reminder(?: that)?|be aware(?: that)?`)
	permanent = leading(`from now on|from here on(?: out)?|going forward|moving forward|in (?:the )?future|next time,|in general|as a (?:general )?rule(?: of thumb)?|` +
		`(?:note )?for (?:the )?future(?: reference)?|for next time|(?:(?:one |a )?(?:thing|something) to )?(?:keep|bear) in mind(?: that)?|remember(?: that| this)?|don'?t forget that|` +
		`(?:(?:a |one |new |house |team |hard |general |ground |golden |standing |project |style |final )*(?:rule|convention|policy|constraint|preference|requirement|decision|answer|verdict)s?(?: here)?):`)
	correcting = leading(`no+[,.!:]|nope|nah|no no|actually|(?:small |quick |one )?correction|wrong[,.!:]|incorrect|not quite|` +
		`(?:no )?(?:that'?s|that is|this is|you'?re) (?:wrong|incorrect|outdated|out of date|not (?:right|true|correct))`)
	nextTime = begins(`next time (?:` + verbs + `|please|just|` + dont + `)`)
	bareNo   = compile(`^no (?:we|i|the|our|it'?s|never|always|use|` + dont + `) `)
)

// Any of these rules a sentence out.
var (
	asking = begins(`(?:what|why|how|where|who|which|whats|is|are|does|did|can|could|would|will|should|shall|any (?:idea|chance|reason))|` +
		`(?:do|don'?t|have|when do|when should) (?:we|you|i|they)`)
	unsure = words(`maybe|perhaps|probably|possibly|might|not sure|unsure|i (?:think|guess|wonder|suppose|believe|assume|suspect|doubt)|wondering|thinking|` +
		`considering|leaning|seems?|seemed|looks like|apparently|suppose|imagine|hypothetically|in theory|ideally|someday|one day|eventually|at some point|` +
		`if (?:we|i) (?:ever|were|had|go|went|decide)|what if|could|would(?:n'?t)? (?:be|have)|haven'?t (?:\w+ )?decided|not decided|tbd|idk|iirc|afaik|i wish|i hope|jk|kidding|pretend`)
	passing = words(`for (?:now|the moment|the time being|a (?:sec|second|minute|moment|bit|while)|the demo)|right now|at the moment|atm|this (?:time|once)|just (?:this )?once|` +
		`today|tonight|tomorrow|yesterday|temporar(?:y|ily)|yet|until|till|asap|next (?:week|month|\w+day)|this (?:morning|afternoon|evening|week|sprint)|in the meantime|in (?:an?|\d+|a few) (?:hour|min|minute|sec|day)s?|hurry|meanwhile|` +
		`^when you'?re done|\w+ the \w+(?: \w+)? when you'?re done|while (?:i|you|we)(?:'?re|'m)?|by (?:\d+ ?[ap]m|eod|\w+day|the end of)|and see|to see (?:if|wh\w+)`)
	// incidental marks a story, or a reason that holds only for the moment.
	incidental = words(`and then|lol|haha|(?:i'?m|i am|is|are) (?:\w{3,}ing (?:it|that|them|on)|being)|i'?ll|so (?:we|i) can see|throwaway|one[- ]off|something(?:'s| else)|` +
		`(?:is|are|'s) (?:red|down|broken|failing|busy|taken|full)|be able to|about \d+|office|(?:my|an) (?:other|experiment)|myself|i (?:just \w+ed|checked|haven'?t|don'?t know)|we were|in (?:one|two|a few) places?|(?:for|to|on|with) (?:this|that)[.!]?$|bed|\w+ now$|yours|mine|meeting|stand-?up|test run`)
	pointing = words(`(?:this|that|these|those) (?:one|ones|file|files|test|tests|function|method|class|line|lines|bug|error|issue|pr|branch|commit|change|changes|task|ticket|` +
		`case|part|bit|script|query|variable|loop|block|thing|stuff|way|approach|fix|run|step|page|component|endpoint|refactor|session|conversation|chat|story|response|answer|feature)|` +
		`the (?:other|first|second|third|last|latter|former|same|previous|old|new) (?:one|version|option|approach|way|thing|idea)|the (?:latter|former)|` +
		`the (?:\w+ ones?$|next|current|rest|wrong)|your (?:\w+ )?(?:version|suggestion|approach|idea|plan|fix|change)|like (?:this|that)|(?:use|follow) (?:that|those)|above|` + numbered + `|(?:variable|function|file) name`)
	// dangling finds a pronoun before anything that it could stand for.
	dangling = compile(`^(?:it|its|it'?s|that|that'?s|this|these|those|they|he|she|there)\b|` +
		`^(?:(?:we|i|you|let'?s|we'll|i'd|always|never|ever|not|should|must|will|to|can'?t|` + dont + `) )*\w+ (?:with |on |to )?(?:it|that|this|them|those|these|so)\b`)
	hearsay = words(`(?:says?|said|saying|complains|insists?|warns?|read|heard|thinks?|claims?|suggests?|suggested|told me|wrote)(?: that| we| to| you| x+|:)|according to|used to|` +
		`(?:last|old|previous) (?:job|company|team)|some people|most people|back in`)
	// trouble marks a report on the state of the work.
	trouble = words(`still|again|broken|broke|fail(?:s|ing|ed)?|passing|passes|works?|working|crash(?:es|ing|ed)?|hangs?|down|fine|wrong|missing|empty|bugs?|errors?|` +
		`red|green|done|ready|fixed|now|already|slow|stuck|flaky|reproduce|problem|issue|typo|undefined|null|blank|failure|times? out|getting|seeing`)
	smallTalk = words(`coffee|tea|lunch|dinner|pizza|beer|weekends?|mondays|weather|vacation|holiday|cats?|dogs?|movies?|music|mornings|kids?|wife|husband|life|job|sleep|break`)
)

var (
	thisProject = words(`this ` + project)
	imperative  = begins(verbs)
	opener      = begins(`we|i|our|my|the|an?|all|every|each|any|no|only|always|never|let'?s|do|don'?t|when|whenever|if|in|for|on|before|after|next|you|new|[a-z]{4,}ing`)
	forever     = words(`from now on|going forward|moving forward|in (?:the )?future|as a rule|in general|by default|every time|at all times|no exceptions|ever|` +
		`(?:in|across|throughout|for|on) (?:this|our|the whole|the entire) ` + project + `|(?:project|repo|team|company)[- ]wide|` +
		`(?:that'?s|it'?s|is) (?:our|the|a|company|team) (?:house |team |hard )?(?:style|convention|rule|policy|standard)`)
)
