package redact

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// passwordWords has "password" in other languages, and after a bar, the "is" that may follow.
const passwordWords = "passwort|ist,passwort|lautet,kennwort|ist,kennwort|lautet,wachtwoord|is,mot de passe|est,contraseña|es,senha|é," +
	"lösenord|är,hasło|to,salasana|on,şifre|,пароль|—,密码|是,密码|为,密碼|是,パスワード|は,비밀번호|는"

// inEnglish respells those words, and wide colons, and moves no other byte.
var inEnglish = sync.OnceValue(func() *strings.Replacer {
	var phrases, words []string
	add := func(list *[]string, foreign string, english ...string) {
		fits := english[slices.IndexFunc(english, func(e string) bool { return len(e) <= len(foreign) })]
		fits = strings.Repeat(" ", len(foreign)-len(fits)) + fits
		first, size := utf8.DecodeRuneInString(foreign)
		*list = append(*list, foreign, fits, string(unicode.ToUpper(first))+foreign[size:], fits, strings.ToUpper(foreign), fits)
	}
	for entry := range strings.SplitSeq(passwordWords, ",") {
		word, is, _ := strings.Cut(entry, "|")
		if first, _ := utf8.DecodeRuneInString(word); unicode.In(first, unicode.Latin, unicode.Cyrillic) {
			is = " " + is + " "
		}
		add(&phrases, word+is, "password is ", "pwd is ")
		add(&words, word, "password", "pwd")
	}
	return strings.NewReplacer(slices.Concat(phrases, words, []string{"：", ":  ", "。", ".  "})...)
})

// findInOtherLanguages finds what stands under another language's word for a password.
// The rules cannot tell a value from a remark there, so it has to look like one.
func findInOtherLanguages(name, text string) []finding {
	englishName, english := inEnglish().Replace(name), inEnglish().Replace(text)
	if englishName == name && english == text {
		return nil
	}
	findings, _ := scan(englishName, english)
	return slices.DeleteFunc(findings, func(f finding) bool {
		value := f.in(text)
		return !looksChosen(prose, value) || has(value, func(c byte) bool { return c > '~' })
	})
}

// foreignTriggers note, as a text is scanned, that inEnglish may change it. A keyword
// is a word less its first letter, which may be a capital.
func foreignTriggers() []trigger {
	keywords := []string{"：", "。"}
	for entry := range strings.SplitSeq(passwordWords, ",") {
		word, _, _ := strings.Cut(entry, "|")
		_, size := utf8.DecodeRuneInString(word)
		capitals := []byte(strings.ToUpper(word[size:]))
		for i, c := range capitals {
			capitals[i] = lower(c) // the scan folds only ASCII
		}
		keywords = append(keywords, word[size:], string(capitals))
	}
	return after(func(s *search, _ int) { s.foreign = true }, slices.Compact(keywords)...)
}
