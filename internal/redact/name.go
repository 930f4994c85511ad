package redact

import "strings"

// A secrecy says what a name promises about its value.
type secrecy int

const (
	notSecret secrecy = iota
	token             // secret if it looks generated
	password          // secret whatever it looks like
)

func (s secrecy) rule() string {
	if s == password {
		return "password"
	}
	return "secret"
}

const (
	maxName = 64

	secretKeys   = " api access secret private signing encryption master auth license licence account app client admin service session hmac jwt subscription deploy "
	publicTokens = " page next continuation cancellation sync design color css lexer eos bos pad unk stop start end "
	passwordUses = " db database user admin root smtp mail ftp redis mysql pg postgres proxy auth ldap key store "
)

// classify judges a name such as "DB_PASSWORD", "apiKey" or "API key" by its
// last two words.
func classify(name string) secrecy {
	rest, last := cutLastWord(strings.TrimRight(name, "0123456789_"))
	_, qualifier := cutLastWord(rest)
	switch {
	case strings.HasSuffix(last, "password"), strings.HasSuffix(last, "passwd"), last == "passphrase", last == "passcode", last == "pwd",
		last == "pass" && listed(qualifier, passwordUses):
		return password
	case strings.HasSuffix(last, "secret"),
		strings.HasSuffix(last, "token") && !listed(qualifier, publicTokens),
		last == "key" && listed(qualifier, secretKeys),
		strings.HasSuffix(last, "key") && listed(strings.TrimSuffix(last, "key"), secretKeys):
		return token
	}
	return notSecret
}

// cutLastWord splits a name in any case convention. The word is in lower case.
func cutLastWord(name string) (rest, word string) {
	end := skipBack(name, len(name), func(c byte) bool { return !isAlnum(c) })
	start := skipBack(name, end, isLower)
	if start == end {
		start = skipBack(name, end, isUpper)
	} else if isUpper(at(name, start-1)) {
		start--
	}
	return name[:start], strings.ToLower(name[start:end])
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
