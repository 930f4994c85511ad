package redact

import (
	"slices"
	"strings"

	"github.com/engram9/engram9/internal/text/lazy"
)

const (
	links      = " is was are were be been becomes became remains equals = - – — -> => → "
	adverbs    = " now still just simply currently always actually set changed reset updated rotated to literally "
	qualifiers = " for of on in at to from that i we you they used has will should would must changed reset set updated rotated defaults here "
	setters    = " set sets setting change changed changing reset update updated rotate rotated switch switched defaults "
)

// readSentence reads a name that no operator follows: in a sentence, a flag, a
// directive or a heading.
func (s *search) readSentence(n name) {
	text, written := s.text, n.in(s.text)
	head := lead(text, n.start)
	before := strings.Fields(strings.ToLower(head))
	s.readBackwards(n, head)
	i := afterName(text, n)
	if end := skipEither(text, n.end, "'s ", "’s "); end > n.end {
		s.offerAt(n.kind, beside, beside, end)
		return
	}
	if strings.HasPrefix(text[i:], ", ") { // "the password, X, is …" or "the password, which …, is X"
		if aside, _, ok := strings.Cut(text[i:min(len(text), i+maxLead)], ", is "); ok && !strings.ContainsAny(aside, ".\n") {
			s.offerAt(n.kind, prose, prose, i+len(aside)+len(", is "))
		}
		if v := s.valueAt(i + 2); oneOf(at(text, v.next), ",.") && !v.quoted {
			s.offerAt(n.kind, beside, beside, i+2)
		}
		return
	}
	start := skip(text, i, isBlank)
	switch {
	case n.kind == pass && !strings.HasPrefix(text[start:], "is ") && !strings.Contains(head, "user") && !strings.HasPrefix(written, "-"): // a verb
	case strings.HasPrefix(written, "-") && i == n.end && !isAlnum(at(text, n.start-1)):
		s.readFlag(n)
	case oneOf(at(text, start), "\r\n") && (strings.HasPrefix(head, "#") || head == "" || len(before) <= 2 && has(head+written, isUpper)):
		s.readBelow(n.kind, prose, i)
	case start > i && isDirective(text, n, before, s.valueAt(start)):
		s.offerAt(n.kind, data, data, start)
	case isSpace(at(text, i)):
		s.readClause(n, before, i)
	}
}

// isDirective reports whether only a space is needed to give n the value v, as
// in a Dockerfile, a netrc file or SQL.
func isDirective(text string, n name, before []string, v literal) bool {
	written, previous := n.in(text), ""
	if len(before) > 0 {
		previous = before[len(before)-1]
	}
	alone := endsLine(text, v.next)
	switch {
	case written == "password" && isNetrc(text[max(0, n.start-2*maxLead):n.start]):
		return true
	case listed(previous, " env arg #define setx setenv set ") && !all(written, isLower):
		return (v.quoted || alone) && (isConstant(written) || !all(written, isLetter))
	case v.quoted:
		return isBlank(at(text, n.end)) && at(text, v.start-1) != '`' &&
			(isConstant(written) || alone && len(before) == 0 || at(text, v.next) == ';')
	}
	return alone && at(text, n.start-1) == '\n' && !has(written, isUpper) && !strings.HasPrefix(written, "pass") && n.kind == password
}

// isNetrc reports whether head ends like "machine HOST login USER".
func isNetrc(head string) bool {
	words := strings.Fields(head)
	n := len(words)
	return n >= 2 && words[n-2] == "machine" && strings.Contains(words[n-1], ".") ||
		n >= 3 && words[n-2] == "login" && (words[n-3] == "default" || n >= 4 && slices.Contains(words, "machine"))
}

// readClause reads on from offset i, through words such as "for the test
// database is now", to a value.
func (s *search) readClause(n name, before []string, i int) {
	const maxWords = 10
	text := s.text
	isSet := slices.ContainsFunc(before, func(word string) bool { return listed(word, setters) })
	linked, owned := false, len(before) > 0 && listed(before[len(before)-1], passwordUses+"staging prod production ")
	for count := range maxWords {
		start := skip(text, i, isSpace)
		if start == len(text) || strings.Count(text[i:start], "\n") > 1 || strings.Contains(text[i:start], "\n") && (count == 0 && !strings.HasSuffix(lead(text, n.start), " ") || oneOf(text[start], "-#|>")) {
			return
		}
		i = skip(clip(text, start+maxName), start, notSpace)
		raw := strings.TrimRight(text[start:i], "*")
		word := strings.ToLower(strings.TrimSuffix(raw, ":"))
		isSet = isSet || listed(word, setters)
		switch {
		case strings.HasSuffix(raw, ":") && !has(lead(text, start), isAlnum): // the next line is a setting
			return
		case listed(word, links) && (count < 4 || isLetter(word[0]) || word == "="), isSet && word == "to", linked && listed(word, adverbs):
			linked = true
		case linked:
			s.readStated(n, owned, start)
			return
		case isSet && word == "from":
			s.offerAt(n.kind, prose, beside, skip(text, i, isBlank))
		case count == 0 && at(raw, 0) == '(':
			if v := s.valueAt(start + 1); at(text, v.next) == ')' && !oneOf(at(text, v.next+1), ":*") {
				s.offerAt(n.kind, beside, beside, start+1)
			}
		case count == 0 && n.kind == login && listed(word, " with as "): // "login with admin / X"
			s.offerAt(login, prose, prose, skip(text, i, isBlank))
			return
		case count == 0 && !listed(word, qualifiers):
			quoted, bare := beside, beside
			if isOffered(before) && n.kind >= pass {
				quoted, bare = data, prose
			}
			if !strings.HasSuffix(raw, ":") {
				s.offerAt(n.kind, quoted, bare, start)
			}
			return
		case listed(word, " and but so or because when if which while "), oneOf(at(raw, len(raw)-1), ".,;?!"):
			return
		default:
			owned = owned || word == "for"
		}
		if strings.HasSuffix(raw, ":") {
			if next := skip(text, i, isBlank); oneOf(at(text, next), "\r\n") {
				s.readBelow(n.kind, prose, i)
			} else if linked {
				s.readStated(n, owned, next)
			} else if endsClause(text, s.valueAt(next).next) {
				s.offerAt(n.kind, clause, prose, next)
			}
			return
		}
	}
}

// isOffered reports whether the words before a name announce its value: "log in with password X".
func isOffered(before []string) bool {
	if n := len(before); n > 1 && before[n-1] == "the" {
		before = before[:n-1]
	}
	return len(before) > 0 && listed(before[len(before)-1], " with using use enter and try ")
}

// readStated reads the value at i that a sentence says the name has. A plain
// word counts only where the sentence says whose password it is.
func (s *search) readStated(n name, owned bool, i int) {
	i = skipEither(s.text, i, "(")
	v, how := s.valueAt(i), prose
	word := v.in(s.text)
	if endsClause(s.text, v.next) {
		how = clause
		if owned && n.kind == password && len(word) >= 6 && all(word, isLower) && !isAdjective(word) && !isAlgorithm(word) && at(s.text, v.next) != ',' {
			how = data
		}
	} else if strings.HasSuffix(strings.ToLower(n.in(s.text)), "passphrase") {
		s.offerPassphrase(n.kind, i)
	}
	s.offerAt(n.kind, data, how, i)
}

func endsClause(text string, i int) bool { return endsLine(text, i) || oneOf(at(text, i), `.,;)"`) }

// isAdjective reports whether word says something about a password.
func isAdjective(word string) bool {
	endings := []string{"ing", "ly", "ble", "ive", "al", "ous", "ful", "less", "ent", "ant", "ic", "ary", "ory", "where", "ten", "own", "er"}
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(word, ending) }) ||
		listed(word, " secret secure insecure unique correct private simple complex broken stolen unsafe separate inside unclear obsolete enough chosen ")
}

// readBackwards reads "X is the password" and "use X as the admin password".
func (s *search) readBackwards(n name, head string) {
	if !endsClause(s.text, n.end) && !strings.HasPrefix(s.text[n.end:], " for ") {
		return
	}
	link := max(strings.LastIndex(head, " is "), strings.LastIndex(head, " as "))
	if link < 0 {
		return
	}
	if words := strings.Fields(head[link:]); len(words) > 4 || len(words) > 1 && !listed(words[1], " the my our your ") {
		return
	}
	start := skipBack(head, link, notSpace)
	s.offerAt(n.kind, beside, beside, n.start-len(head)+start)
}

// readOn reads the rest of a line that speaks of a password, however it is worded. A word
// there has to be a jumble, unless the line has given one password and may give another.
func (s *search) readOn(i int, another bool) {
	const reach = 160
	text := s.text[:min(lineAt(s.text, i).end, i+reach)]
	for i = max(i, s.readOnEnd); ; s.readOnEnd = i {
		start := skip(text, skip(text, i, notSpace), func(c byte) bool { return isSpace(c) || c == '(' })
		if start >= len(text) {
			return
		}
		v := literalAt(s.text, start)
		word := v.in(s.text)
		if has(word, isUpper) && has(word, isDigit) && all(word, func(c byte) bool { return c <= '~' && !oneOf(c, "/:,_-") }) && (another || !isLabel(word)) {
			s.offer(password, beside, v.span)
		}
		i = max(v.next, start+1)
	}
}

const usualUsers = " admin administrator root superuser guest demo postgres elastic sa "

var (
	// userBefore is a user's name or address, and the separator that ends the text.
	userBefore = lazy.Regexp("(?:^|[\\s(])[`'\"*]*([a-zA-Z][\\w.@+-]*)[`'\"*]*( / |[/:])$")
	loginWords = lazy.Regexp(`(?i)\b(?:log(?:ging|ged)?[ -]?[io]n|sign[ -]?in|accounts?|credentials?|creds|(defaults?|users?|username))\b`)
)

// readLogin reads the second half, at i, of a pair such as "admin / X". Other things
// come in pairs too, so the user's name or the words around it must speak of a login.
func (s *search) readLogin(i int) {
	text := clip(s.text, i+maxName)
	v := literalAt(text, i)
	value := v.in(text)
	guessable := listed(value, " admin root guest password changeme secret ")
	if !guessable && !looksChosen(beside, value) || strings.Contains(value, "/") {
		return
	}
	head := lead(text, i)
	match := userBefore().FindStringSubmatch(head)
	if match == nil {
		return
	}
	user, spaced := strings.ToLower(match[1]), match[2] == " / "
	usual := listed(user, usualUsers) || strings.Contains(user, "@")
	rest, _, _ := strings.Cut(text[i:], "\n")
	var hinted, said bool
	for _, word := range loginWords().FindAllStringSubmatch(head+rest, -1) {
		hinted, said = true, said || word[1] == ""
	}
	switch {
	case guessable: // "admin / guest" may be two roles
		if usual && hinted && (value == user || !listed(value, usualUsers)) {
			s.findings = append(s.findings, finding{v.span, password.rule(), byContext})
		}
	case usual && (spaced || hinted), said && !has(user, isDigit):
		s.offerAt(password, beside, beside, i)
	}
}
