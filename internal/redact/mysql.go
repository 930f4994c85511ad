package redact

import "strings"

// findMySQLPassword finds the password that the MySQL client command at i has
// joined to its -p flag.
func findMySQLPassword(text string, i int) (finding, bool) {
	command, _, _ := strings.Cut(text[i:min(len(text), i+maxValue)], "\n")
	if end := strings.IndexAny(command, "|;&"); end >= 0 {
		command = command[:end]
	}
	program, _, _ := strings.Cut(command, " ")
	flag := strings.Index(command, " -p")
	// After an image's name, as in "docker run --name mysql -p3306:3306", -p is a port.
	if flag < 0 || !listed(program, " mysql mysqldump mysqladmin ") || !strings.Contains(command, " -u") {
		return finding{}, false
	}
	value, quoted := quotedValue(text, i+flag+len(" -p"))
	if !quoted {
		value = bareValue(text, value.start)
	}
	return finding{value, password.rule(), byContext}, value.end > value.start && isLiteral(password, value.in(text))
}
