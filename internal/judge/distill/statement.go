package distill

import (
	"cmp"
	"slices"
	"strings"
)

// Cues are what lead-ins, and earlier sentences, have said of a statement.
type cues struct {
	permanent  bool // "from now on"
	informing  bool // "fyi"
	correcting bool // "no, …"
}

// trim removes the lead-ins of a sentence, and notes what they say.
func (c *cues) trim(text string) string {
	for {
		masked := mask(text)
		n := 0
		for _, lead := range []struct {
			pattern
			cue *bool
		}{{permanent, &c.permanent}, {correcting, &c.correcting}, {informing, &c.informing}, {filler, new(bool)}} {
			if n = len(lead.pattern().FindString(masked)); n > 0 {
				*lead.cue = true
				break
			}
		}
		if n == 0 && bareNo.MatchString(masked) {
			n, c.correcting = len("no "), true
		}
		if n == 0 && nextTime.MatchString(masked) {
			n, c.permanent = len("next time "), true
		}
		if n == 0 {
			return text
		}
		text = text[n:]
	}
}

// A reader reads the sentences of one message of the user's.
type reader struct {
	carried cues // from a sentence that was all lead-in
	rules   bool // a list of rules has been announced
	task    bool // something is being asked for, so "must" and "should" describe that
	fiction bool // all that follows is supposed, or for this once
}

var (
	ordering  = begins(`(?:(?:can|could) you (?:please )?|i (?:need|want) (?:you to )?|let'?s |help me )?(?:add|write|create|build|implement|make|generate|draft|design|fix|refactor|change|update|modify|rewrite|an?)`)
	supposing = begins(`what if|suppose|imagine|hypothetically|let'?s say|say we|pretend|you are an?|act as|for (?:now|this (?:task|pr|one|change|ticket))`)
	clause    = compile(`(?:[,;:]| -+| ?[—–]) ?(?:and |but |so )?| (?:and|but|so) `)
	scope     = begins(`in|for|on|when|whenever|if|before|after|unless|inside|within|under|with`)
	scoped    = compile(`^(?:for|in|on|after) (?:[^\s,]+ ){1,4}((?:we|i|always|never|use|prefer|all|every) )`)
	polite    = compile(`^(?:can|could|would|will) you (?:please )?((?:always|never|stop) |.*(?:from now on|going forward|in (?:the )?future))`)
	namedEnd  = compile(` (?:until|till) (?:the end of |\d\w* (?:of )?)?(?:(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b|q[1-4]\b|v?\d+[.-]\d|\d{4})`)
	chatter   = begins(`i|i'm|i've|you|you'?re|that|that'?s|this|it|it'?s|looks|works|lgtm|why|good|nice|great|thanks`)
)

// read returns why a sentence is durable and the part of it to keep, or no kind.
func (r *reader) read(s sentence) (Kind, string) {
	c := r.carried
	text := c.trim(s.text)
	masked := mask(text)
	if at := polite().FindStringSubmatchIndex(masked); at != nil {
		text = strings.TrimRight(text[at[2]:], "?")
		masked = mask(text)
	}
	r.carried, r.fiction = cues{}, r.fiction || supposing.MatchString(masked)
	switch {
	case text == "":
		r.carried, r.rules = c, c.permanent
		return "", ""
	case strings.HasSuffix(text, ":"):
		r.rules = rulesNext.MatchString(masked)
		return "", ""
	case r.fiction || strings.Contains(masked, "?"):
		r.task = r.task || ordering.MatchString(masked)
		return "", ""
	}
	if text := lesson(new(cues).trim(s.text)); text != "" {
		return Lesson, text
	}
	// "Remember to" gives an errand, and a list of rules may have one among them.
	c.permanent = c.permanent && !strings.HasPrefix(masked, "to ") || r.rules && s.item && !ordering.MatchString(masked)
	if kind := r.judge(text, c); kind != "" {
		return kind, text
	}
	if at := namedEnd().FindStringIndex(masked); at != nil && c.permanent { // an end that has a name makes it no passing remark
		if kind := r.judge(text[:at[0]], c); kind != "" {
			return kind, text
		}
	}
	kind, text := r.laterClause(text, masked, c)
	r.task = r.task || ordering.MatchString(masked)
	return kind, text
}

// laterClause looks for a rule that does not begin its sentence.
func (r *reader) laterClause(text, masked string, c cues) (Kind, string) {
	if unsure.MatchString(masked) || passing.MatchString(masked) || hearsay.MatchString(masked) {
		return "", ""
	}
	if at := scoped().FindStringSubmatchIndex(masked); at != nil && !doubtful(masked) {
		c.permanent = c.permanent || forever.MatchString(masked)
		if kind := r.judge(text[at[2]:], c); kind != "" {
			return kind, text
		}
	}
	for _, at := range clause().FindAllStringIndex(masked, 4) {
		own := cues{permanent: c.permanent}
		rest := own.trim(text[at[1]:])
		before, after := masked[:at[0]], mask(rest)
		aside := chatter.MatchString(before) || imperative.MatchString(before) || asking.MatchString(before) || own.permanent && !c.permanent
		switch {
		case (ordering.MatchString(before) || masked[at[0]] == ':' && strings.Count(before, " ") > 1) && !own.permanent && !forever.MatchString(after):
			return "", "" // the rest describes what is asked for, or is quoted
		case aside && !scope.MatchString(before):
			if kind := r.judge(rest, own); kind != "" {
				return kind, rest
			}
		case !doubtful(masked) && !trouble.MatchString(before):
			if kind := explicit(after); kind != "" && anchored(kind, text, masked) {
				return kind, text
			}
			if (obligation(after) || general(forbidding, after) || own.permanent && imperative.MatchString(after)) && !r.task && anchored(Constraint, text, masked) {
				return Constraint, text
			}
		}
	}
	return "", ""
}

// doubtful reports whether a sentence is unsure, short-lived, or cannot stand alone.
func doubtful(masked string) bool {
	masked = thisProject().ReplaceAllString(masked, "our project")
	vetoes := []pattern{asking, unsure, passing, incidental, pointing, dangling, hearsay}
	return slices.ContainsFunc(vetoes, func(p pattern) bool { return p.MatchString(masked) }) || !strings.Contains(masked, " ")
}

func (r *reader) judge(text string, c cues) Kind {
	masked := strings.TrimRight(mask(text), ".! ")
	if doubtful(masked) || !strings.Contains(strings.TrimSpace(forever().ReplaceAllString(masked, "")), " ") {
		return ""
	}
	c.permanent = c.permanent || forever.MatchString(masked)
	kind := cmp.Or(explicit(masked), implied(masked, c))
	if kind == "" && stack.MatchString(masked) && named(text) && !trouble.MatchString(masked) {
		kind = Decision
	}
	if kind != "" && !c.permanent && !anchored(kind, text, masked) {
		return ""
	}
	// While something is being asked for, a bare rule is part of its description.
	if r.task && kind == Constraint && !c.permanent && !ourWay.MatchString(masked) && !(absolute.MatchString(masked) && practice.MatchString(masked)) {
		return ""
	}
	if kind != "" && c.correcting {
		return Correction
	}
	return kind
}
