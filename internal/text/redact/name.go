package redact

import (
	"cmp"
	"strings"
)

// A secrecy says what a name promises about its value.
type secrecy int

const (
	notSecret secrecy = iota
	vague             // secret if it is long and random
	login             // and also if it holds a user and a password
	pin               // secret if it is a few digits
	token             // secret if it looks generated
	key               // a token that people also make up, such as JWT_SECRET
	pass              // a password, if the word has that sense
	password          // secret whatever it looks like
)

func (s secrecy) rule() string {
	if s == vague || s == token || s == key {
		return "secret"
	}
	return "password"
}

// nameKeywords has a part of every name that classify knows.
const nameKeywords = "pass pw secret token key psk pin cvv cvc cred login auth salt"

const (
	maxName = 64

	// variants may follow a name without changing what it names.
	variants    = " data value base b prod production staging stage dev test live old new current plain plaintext confirm confirmation "
	madeUpKeys  = " api access secret signing encryption master auth jwt hmac shared webhook refresh bearer bot "
	issuedKeys  = " private license licence account app application client consumer admin service session subscription deploy tls ssl recovery unseal preshared "
	publicNames = " page next continuation cancellation sync design color css lexer eos bos pad unk stop start end" +
		" public pub publishable gpg pgp ssh host site cache primary foreign partition sort idempotency project issue object row "
	passwordUses = " db database user admin root smtp mail email ftp redis mysql pg postgres mongo proxy auth ldap key store keystore default ssh wifi vpn bind require become sudo "
)

// classify judges a name such as "DB_PASSWORD", "apiKey" or "API key" by its
// last two words.
func classify(name string) secrecy {
	rest, last := cutLastWord(name)
	for rest != "" && listed(last, variants) {
		rest, last = cutLastWord(rest)
	}
	_, qualifier := cutLastWord(rest)
	singular := strings.TrimSuffix(last, "s")
	for _, noun := range [...]string{"password", "passwd", "passwort", "passphrase", "passcode", "pwd", "pass", "pw", "secret", "token", "key"} {
		for _, word := range [...]string{last, singular} {
			if joined, ok := strings.CutSuffix(word, noun); ok {
				return classifyNoun(name, cmp.Or(joined, qualifier), noun, joined != "")
			}
		}
	}
	switch {
	case last == "psk", last == "masterauth":
		return password
	case listed(last, " pin pincode cvv cvc "):
		return pin
	case listed(last, " credential credentials creds "):
		return token
	case listed(last, " login auth "):
		return login
	case singular == "code" && listed(qualifier, " recovery backup "):
		return token
	case last == "salt":
		return vague
	}
	return notSecret
}

// classifyNoun judges a name by its noun and the word before, which may be joined to it.
func classifyNoun(name, qualifier, noun string, joined bool) secrecy {
	switch noun {
	case "pass", "pw":
		if listed(qualifier, passwordUses) {
			return password
		} else if !joined { // not "bypass"
			return pass
		}
	case "secret":
		if listed(qualifier, madeUpKeys+"client app consumer session cookie ") || isConstant(name) {
			return key
		}
		return token
	case "token", "key":
		if listed(qualifier, madeUpKeys) {
			return key
		} else if listed(qualifier, publicNames) {
			return notSecret
		} else if noun == "token" || listed(qualifier, issuedKeys) || !joined && qualifier != "" && isConstant(name) {
			return token
		} else if !joined {
			return vague
		}
	default:
		if !strings.HasSuffix(name, "1Password") && !strings.HasSuffix(name, "NOPASSWD") {
			return password
		}
	}
	return notSecret
}

// A name is a secret's name where it stands in a text.
type name struct {
	span
	kind secrecy
}

// findNamed looks in every place that the name with a keyword at i may give a value.
func (s *search) findNamed(i int) {
	end := skip(clip(s.text, i+maxName), i, isName)
	if end == s.lastName {
		return
	}
	s.lastName = end
	if n := len(s.findings); n > 0 && s.findings[n-1].start <= i && end == s.findings[n-1].end && isSpace(at(s.text, end)) {
		return // a value such as "mysecretpassword" names nothing
	}
	n := name{span{nameStart(s.text, end), end}, classify(qualifiedName(s.text, end))}
	if n.kind == notSecret {
		return
	}
	s.readTable(i)
	if i < s.longValueEnd { // to read on to its end for each name in it would take quadratic time
		defer func(whole string) { s.text = whole }(s.text)
		s.text = clip(s.text, end+longValue)
	}
	if !s.readAssignment(n) && !s.readElement(n) && !s.readPair(n) {
		found := len(s.findings)
		if s.readSentence(n); n.kind == password && all(n.in(s.text), isLetter) {
			s.readOn(end, len(s.findings) > found)
		}
	}
}

// cutLastWord splits a name in any case convention. The word is in lower case.
func cutLastWord(name string) (rest, word string) {
	end := skipBack(name, len(name), func(c byte) bool { return !isLetter(c) })
	start := skipBack(name, end, isLower)
	if start == end {
		start = skipBack(name, end, isUpper)
	} else if isUpper(at(name, start-1)) {
		start--
	}
	return name[:start], strings.ToLower(name[start:end])
}

// endsIn reports whether the last word of a name is in a list.
func endsIn(name, list string) bool {
	_, last := cutLastWord(name)
	return listed(last, list)
}

// nameStart returns the start of the name that runs on to offset i.
func nameStart(text string, i int) int {
	from := max(0, i-maxName)
	return from + skipBack(text[from:i], i-from, func(c byte) bool { return isName(c) || c == '.' })
}

// qualifiedName returns the name that ends at end, with the word before it.
func qualifiedName(text string, end int) string {
	start := nameStart(text, end)
	if at(text, start-1) == ' ' {
		start = nameStart(text, start-1)
	}
	return text[start:end]
}

// assignedName returns the name that the value at i is plainly assigned to, or "".
func assignedName(text string, i int) string {
	head := text[max(0, i-maxLead):i]
	operator := skipBack(head, len(head), isPadding)
	end := skipBack(head, operator, func(c byte) bool { return oneOf(c, ":=>?") })
	if !strings.ContainsAny(head[end:operator], ":=") {
		return ""
	}
	return qualifiedName(head, skipBack(head, end, isPadding))
}

// isConstant reports whether name is written like an environment variable.
func isConstant(name string) bool { return has(name, isUpper) && !has(name, isLower) }
