package failure

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/engram9/engram9/internal/text/lazy"
)

var (
	token = lazy.Regexp(`[\pL\pN_@~./\\:+-]+`)
	// own is a name that the user chose, and that is no part of the fault.
	own     = lazy.Regexp(`\(imported by [^)]*\)|imported from \S+|\S+ -> \S+|current branch \S+|\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? (?:\d+ )?[A-Z][a-z]{2}\b`)
	status  = lazy.Regexp(`(?i)\b(status|code|http\S*|error|returned)[ :=]+([45]\d\d)\b`)
	id      = lazy.Regexp(`(?i)\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b0x[0-9a-f]+`)
	piece   = lazy.Regexp(`[\pL\pN]+`)
	named   = lazy.Regexp(`^(?:[A-Z]{1,3}\d{3,5}|\pL{2,}\d{1,3})$`) // E0432, psycopg2
	numbers = lazy.Regexp(`#(?:[ .:/,+_-]*#)+`)
	// module is a path that names a package, and is the same on every machine.
	module = lazy.Regexp(`^(?:@[\w-]+|[a-z][\w-]*(?:\.[a-z]+)+)/`)
	file   = lazy.Regexp(`[/\\].*\pL|\pL.*[/\\]|^[\w.-]+\.(?:go|py|[cm]?[jt]sx?|rs|rb|java|[ch](?:pp)?|o|json|ya?ml|toml|sql|txt|log|db|lock)(?::|$)`)
	port   = lazy.Regexp(`(?:[\w\]]:|port[ =])(\d{4,5})\b`)
)

// services are known by their ports. A refusal from one is not mended like a refusal from another.
var services = map[string]string{
	"5432": "postgres", "5433": "postgres", "3306": "mysql", "3307": "mysql", "6379": "redis", "6380": "redis",
	"27017": "mongo", "9200": "elastic", "5672": "amqp", "9092": "kafka", "11211": "memcached",
}

// general returns a line without what differs from one time to the next: paths, numbers,
// ids and times. Of a file that is missing, the name stays.
func general(line string) string {
	var kept string
	if m := port().FindStringSubmatch(line); m != nil && strings.Contains(strings.ToLower(line), "refused") {
		kept = services[m[1]]
	} else if m := status().FindStringSubmatch(line); m != nil {
		kept = m[2]
	}
	aboutFile := absent().MatchString(line)
	line = id().ReplaceAllString(own().ReplaceAllString(line, ""), "0")
	words := token().FindAllString(line, -1)
	for i, word := range words {
		word = strings.TrimRight(word, ".:")
		switch _, address, isURL := strings.Cut(word, "://"); {
		case isURL:
			word, _, _ = strings.Cut(address, "/")
		case module().MatchString(word) || !file().MatchString(word):
		case aboutFile:
			word = path.Base(strings.ReplaceAll(word, `\`, "/"))
		default:
			word = "/"
		}
		words[i] = piece().ReplaceAllStringFunc(word, func(p string) string {
			if strings.ContainsFunc(p, unicode.IsDigit) && !named().MatchString(p) {
				return "#"
			}
			return p
		})
	}
	text := strings.ReplaceAll(strings.ToLower(strings.Join(words, " ")), "localhost", "#")
	return strings.TrimSpace(numbers().ReplaceAllString(text, "#") + " " + kept)
}

// boilerplate is the words in which programs say that something has failed, and not what.
var boilerplate = strings.Fields(`a an and the to of in on at by for from with due it this was has have were some one or more see above below
	error errors err errno fatal panic fail fails failed failing failure failures problem problems exception occurred found wrong went something
	exit exits exited exiting returned non zero nonzero status code signal stop stopped aborted aborting terminated done finished completed
	command process script task job step target recipe build compilation run running test tests suite suites spec check checks result summary
	passed passing skipped total time duration elapsed output log logs details previous make npm yarn pnpm node js go cargo ld collect2
	elifecycle lifecycle entering leaving directory file permission connection operation context deadline segmentation core dumped
	assert assertion assertionerror expect expected received actual got want wanted but be is equal left right true false none nil null`)

// telling reports whether a general line has a word that could tell one error from another.
func telling(text string) bool {
	return slices.ContainsFunc(piece().FindAllString(text, -1), func(word string) bool {
		return len(word) > 1 && !slices.Contains(boilerplate, word)
	})
}
