package redact

import (
	"slices"
	"strings"
)

const (
	// statusWords stand where a value would, and say something about it.
	statusWords = " true false yes no on off null nil none undefined empty blank unset missing optional mandatory unknown hidden" +
		" string str text int integer number bool boolean bytes any object varchar secretstr securestring todo tbd n/a same default" +
		" invalid valid incorrect wrong ok await new password random strong weak sensitive manual auto never always prompt ask" +
		" vault 1password bitwarden lastpass keepass keychain keyring env environment stdin "
	functionWords = " the a an is are was be in on at of for to from with by via per if when as no only your must not see ask use and or password "
	algorithms    = " sha aes md rsa base argon pbkdf utf hs rs es ed oauth x h bcrypt scrypt scram hmac ntlm rfc pkcs wpa uint int "
)

// isPlaceholder reports whether value stands in for a secret.
func isPlaceholder(value string) bool {
	crossedOut := len(value) > 2 && strings.Trim(value, "xX-") == ""
	if crossedOut || strings.Trim(value, "*.…•_-#? ") == "" || strings.HasPrefix(value, "***") {
		return true
	}
	first, last, rest := value[0], value[len(value)-1], value[1:]
	switch {
	case first == '$':
		return oneOf(at(rest, 0), "{(") || hasPrefixFold(rest, "env:") || len(rest) == 1 ||
			all(rest, isWord) && (isConstant(rest) || !has(rest, isDigit))
	case first == '<' && last == '>', first == '[' && last == ']', first == '{' && last == '}':
		return true
	case first == '%':
		return len(rest) == 1 || last == '%' || rest[0] == 's' && !isAlnum(rest[1]) || oneOf(rest[0], "({")
	}
	return strings.HasPrefix(value, "&lt;") || strings.HasPrefix(value, "&#x3C") || isPattern(value) || strings.Contains(value, "{{") || strings.HasPrefix(value, "#{") ||
		isWords(value) && isInstruction(strings.ToLower(value)) || strings.Contains(value, "${") ||
		strings.HasSuffix(value, "...") || strings.HasSuffix(value, "…")
}

// isPattern reports whether value is a regular expression.
func isPattern(value string) bool {
	return strings.Contains(value, "(?:") || strings.Contains(value, "0-9]") || strings.Contains(value, "[a-z") || strings.Contains(value, "[A-Z")
}

// isInstruction reports whether words are like "your-key" or "paste_token_here".
func isInstruction(words string) bool {
	return strings.HasPrefix(words, "your") || strings.Contains(words, "-your-") || strings.HasSuffix(words, "xxx") ||
		strings.HasPrefix(words, "replace") || endsIn(words, " here placeholder ")
}

func isStatus(value string) bool {
	value = strings.ToLower(value)
	return listed(value, statusWords) || isWords(value) && strings.HasSuffix(value, "ed")
}

// isReference reports whether value says where a secret is kept: in a file, a
// variable or a service.
func isReference(value string) bool {
	return isPath(value) || isSelector(value) || strings.Contains(value, "://") || strings.HasPrefix(value, "arn:") ||
		hasPrefixFold(value, "vault:") || hasPrefixFold(value, "env:") || strings.HasPrefix(value, "ENC[") || strings.HasPrefix(value, "ENC(") ||
		oneOf(value[0], "!*&@:#?") && len(value) > 1 && isLetter(value[1]) && isWords(value[1:]) || // a YAML tag or alias, a pointer or a parameter

		isConstant(value) && strings.Contains(value, "_") && isWords(value)
}

// isPath tells a file path from base64, which also has slashes.
func isPath(value string) bool {
	if !strings.ContainsAny(value, `/\`) || !isLabel(strings.TrimLeft(value, "~$")) {
		return false
	}
	return !all(value, isBase64) || value[0] == '/' || !has(value, isDigit) ||
		!has(value, isUpper) && strings.Count(value, "/") > 1
}

// isSelector reports whether value is like "process.env.KEY" or "server.pem".
func isSelector(value string) bool {
	return strings.Contains(value, ".") && isIdentifier(value) && isLabel(value) &&
		isLetter(at(value, strings.LastIndexByte(value, '.')+1))
}

// isCode reports whether value begins like a call, an index or a generic type.
func isCode(value string) bool {
	value = strings.TrimLeft(value, "&*$!")
	n := skip(value, 0, func(c byte) bool { return isWord(c) || oneOf(c, ".:?") })
	return isIdentifier(value[:n]) && oneOf(at(value, n), "([<{") && !strings.ContainsAny(value[n:], "!@#%^~") ||
		strings.Contains(value, "->") || strings.Contains(value, "::") || strings.Contains(value, "](") || listed(value, " str string ")
}

// isIdentifier tells "s3Client" and "Settings" from "Summer2026".
func isIdentifier(name string) bool {
	return !has(name, isDigit) || isLower(name[0]) && isLabel(name)
}

// isLabel reports whether value is made of words, numbers and digests, as
// names, versions and event ids are, and not of one random string.
func isLabel(value string) bool {
	parts := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(`_-./\:`, r) })
	digests := 0
	for _, part := range parts {
		if isTerm(part) {
			continue
		}
		if digests++; !all(part, isHex) || len(part) > 16 && !isDigest(part) && !strings.HasPrefix(value, "evt_") {
			return false
		}
	}
	return digests == 0 || len(parts) > 2 && digests == 1
}

// isTerm reports whether part is a number, or a word with at most one number
// in it: "2024", "getToken", "s3Client", "k8s".
func isTerm(part string) bool {
	digits := skip(part, 0, isLetter)
	tail := skip(part, digits, isDigit)
	if tail-digits == len(part) {
		return true
	}
	return tail-digits <= 4 && isSpelled(part[:digits]) && isSpelled(part[tail:])
}

// isSpelled reports whether word is all letters, with capitals where words
// have them and vowels enough to be said.
func isSpelled(word string) bool {
	humps := 0
	for i := range len(word) {
		if isUpper(word[i]) && isLower(at(word, i-1)) {
			humps++
		}
	}
	vowels := count(word, func(c byte) bool { return oneOf(lower(c), "aeiouy") })
	return all(word, isLetter) && humps*5 <= len(word)+1 && (len(word) < 10 || vowels*4 >= len(word))
}

// isWords reports whether value is a word, or words joined as in a name.
func isWords(value string) bool { return !has(value, isDigit) && isLabel(value) }

// isSetting reports whether value is itself an assignment, like "max_age=3600".
func isSetting(value string) bool {
	name, setting, ok := strings.Cut(value, "=")
	return ok && isLabel(name) && (isLabel(setting) || isDigest(setting))
}

// isSentence reports whether value is prose rather than a passphrase.
func isSentence(value string) bool {
	words := strings.Fields(strings.ToLower(value))
	return len(words) > 1 && slices.ContainsFunc(words, func(word string) bool {
		return listed(strings.Trim(word, ".,:?!()"), functionWords+"characters chars days ") || isStatus(word)
	})
}

// isAlgorithm reports whether value is like "SHA-256" or "base64-encoded".
func isAlgorithm(value string) bool {
	return listed(strings.ToLower(value[:skip(value, 0, isLetter)]), algorithms) && isLabel(value)
}

// isDigest reports whether value is a commit hash, a SHA-256 digest or a UUID.
func isDigest(value string) bool {
	if len(value) == 36 && value[8] == '-' && value[13] == '-' && value[18] == '-' && value[23] == '-' {
		return count(value, isHex) == 32
	}
	return (len(value) == 40 || len(value) == 64) && all(value, isHex)
}

// looksGenerated reports whether value could be a token that a machine issued.
func looksGenerated(value string) bool {
	if len(value) < 8 || has(value, func(c byte) bool { return isSpace(c) || c > '~' }) {
		return false
	}
	if all(value, isBase64) && has(value, isDigit) {
		return has(value, isLetter) || len(value) >= 16
	}
	return !isLabel(value) && (has(value, isDigit) || len(value) >= 12)
}
