package work

import (
	"path"
	"slices"
	"strings"

	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/shell"
)

// A role is what a command is run for.
type role int

const (
	other   role = iota
	looks        // it changes nothing, and its status says nothing of the project
	moves        // to another folder
	checks       // tests, builds or lints
	repairs      // installs, generates, starts, cleans or sets something
)

var (
	looking = lazy.Regexp(`^(?:ls|ll|cat|bat|nl|head|tail|less|more|[ef]?grep|rg|ag|find|fd|tree|pwd|echo|printf|which|type|command -v|whoami|id|wc|stat|file|du|df|ps|pgrep|top|env|printenv|` +
		`date|uname|diff|cmp|sort|uniq|cut|awk|sed|jq|yq|tr|tee|sleep|wait|true|false|yes|test|\[|man|lsof|ss|netstat|ping|dig|set|exit|engram9|` +
		`git (?:-C \S+ )?(?:status|log|diff|show|blame|branch|grep|rev-parse|ls-files|remote -v|stash list)|gh \S+ (?:view|list|diff|checks|status)|(?:python[\d.]*|node|ruby|perl) -[cep]|` +
		`(?:docker(?:[ -]compose)?|kubectl|helm|go(?: mod)?|npm|pnpm|yarn|pip3?|cargo|brew|systemctl) (?:ps|logs|images|inspect|describe|list|ls|view|show|info|doc|env$|env [^-]\S*|version|outdated|tree|why|graph|freeze|status)|kubectl get)(?: |$)` +
		`| (?:--version|--help|--dry-run|--collect-only)(?: |$)|^\S+ -[hvV]$`)
	checking  = lazy.Regexp(`(?i)^(?:tests?|pytest|unittest|jest|vitest|mocha|rspec|tox|e2e|check|verify|lint|vet|clippy|tsc|typecheck|eslint|ruff|mypy|flake8|staticcheck|build|compile)$`)
	repairing = lazy.Regexp(`(?i)^(?:\w*install|i|ci|add|get|remove|tidy|vendor|download|fetch|deps|gen|generate|regen\w*|codegen|migrate|seed|up|down|(?:re)?start|stop|clean|prune|reset|rebuild|refresh|` +
		`update|upgrade|sync|setup|bootstrap|init|create\w*|config|configure|set|use|login|enable|fix|write|fmt|gofmt|format|rm|cp|mv|ln|mkdir|touch|chmod|chown|p?kill\w*|export|unset|source|activate|ulimit)$`)
	separator = lazy.Regexp(`[^\pL\pN]+`)
	// launcher is what stands before the program that does the work.
	launcher = lazy.Regexp(`^(?:(?:sudo|env|nohup|npx|bunx|xargs(?: -\S+)*|timeout \d\S*|python[\d.]* -m|(?:uv|poetry|pipenv) run|(?:bundle|pnpm) exec|\w+=\S*) )+`)
	family   = strings.NewReplacer("pnpm", "npm", "yarn", "npm", "bun", "npm", "gmake", "make")
)

// A command is a [shell.Command] that has been looked at.
type command struct {
	shell.Command
	role     role
	program  string   // the same for programs that stand in for each other
	operands []string // the arguments that are no flags
	flags    []string
}

func commandOf(c shell.Command) command {
	line := launcher().ReplaceAllString(strings.Join(c.Words, " "), "")
	words := strings.Fields(strings.Replace(line, "docker-compose", "docker compose", 1))
	if len(words) == 0 {
		return command{Command: c, role: looks}
	}
	words[0] = path.Base(words[0])
	cmd := command{Command: c, program: family.Replace(strings.TrimRight(words[0], "0123456789."))}
	for i, w := range words[1:] {
		if strings.HasPrefix(w, "-") {
			cmd.flags = append(cmd.flags, w)
		} else if i > 0 || w != "run" || cmd.program != "npm" {
			cmd.operands = append(cmd.operands, w)
		}
	}
	// The first word that tells decides: "npm install jest" repairs, and "go test ./migrate" checks.
	names := separator().Split(strings.Join(append(words[:1:1], cmd.operands[:min(len(cmd.operands), 3)]...), " "), -1)
	switch first := slices.IndexFunc(names, func(n string) bool { return checking().MatchString(n) || repairing().MatchString(n) }); {
	case looking().MatchString(strings.Join(words, " ")):
		cmd.role = looks
	case words[0] == "cd" || words[0] == "pushd":
		cmd.role = moves
	case slices.Contains(cmd.flags, "--fix") || first >= 0 && slices.ContainsFunc(names[first:min(first+2, len(names))], repairing().MatchString) && !slices.Contains(cmd.operands, "test"):
		cmd.role = repairs
	case first >= 0 || line == "make":
		cmd.role = checks
	}
	return cmd
}

// commandsIn returns the last command of each of some pipelines.
func commandsIn(pipelines []string) (all []command) {
	for _, text := range pipelines {
		if found := shell.Parse(text).Commands; len(found) > 0 {
			all = append(all, commandOf(found[len(found)-1]))
		}
	}
	return all
}

// edits returns the files that c writes to. "" stands for those that cannot be told.
func (c command) edits() []string {
	switch inPlace := slices.ContainsFunc(c.flags, func(f string) bool { return strings.HasPrefix(f, "-i") || f == "-pi" }); {
	case c.program == "sed" && inPlace || c.program == "perl" && inPlace:
		return c.Words[len(c.Words)-1:]
	case c.program == "echo" || c.program == "printf" || c.program == "cat":
		return c.Writes
	case c.program == "tee" && c.Script:
		return c.operands
	case c.Script, c.program == "patch", c.program == "apply_patch":
		return []string{""}
	}
	return nil
}

// name returns c's program and subcommand.
func (c command) name() string {
	if len(c.operands) > 0 && !strings.ContainsAny(c.operands[0], "./") {
		return c.program + " " + c.operands[0]
	}
	return c.program
}

// A kinship says what a later command is to an earlier one.
type kinship int

const (
	unrelated kinship = iota
	same              // or one that does all that it did, and more
	variant           // the same job, done another way
)

var (
	// cosmetic flags change what is printed, or when a run stops.
	cosmetic = lazy.Regexp(`^(?:-v+|-q+|-[xs]|-xvs|--|--?count\b.*|--(?:verbose|quiet|silent|tb|color|no-color|reporter|nocapture|no-header|maxfail)\b.*)$`)
	// evasive flags leave out what failed, or override a safeguard.
	evasive = lazy.Regexp(`^--?(?:run|k|t|m|g|p|grep|filter|skip\w*|short|ignore|deselect|exclude|lf|lib|test|testNamePattern|no-verify|force(?:-with-lease)?|f|insecure|no-run|passWithNoTests|DskipTests)(?:=|$)`)
)

// kinship returns what later is to c. blamed are the operands of c that its error complained of.
func (c command) kinship(later command, blamed []string) kinship {
	lost, gained := without(c.operands, later.operands), without(later.operands, c.operands)
	flags := slices.DeleteFunc(append(without(later.flags, c.flags), without(c.flags, later.flags)...), cosmetic().MatchString)
	// An operand that follows a flag is taken for its value.
	bare := slices.DeleteFunc(slices.Clone(gained), func(w string) bool {
		i := slices.Index(later.Words, w)
		return i > 0 && strings.HasPrefix(later.Words[i-1], "-") && !cosmetic().MatchString(later.Words[i-1]) && !strings.Contains(later.Words[i-1], "=")
	})
	switch {
	case c.program != later.program:
		if len(later.operands) > 0 && later.program == "bash" && path.Base(later.operands[0]) == c.Program() {
			return variant
		}
		return unrelated
	case slices.ContainsFunc(without(later.flags, c.flags), evasive().MatchString):
		return unrelated
	case len(lost) == 1 && len(gained) == 1 && slices.Contains(blamed, lost[0]) && c.role == later.role:
		return variant
	case c.role == checks && c.name() == later.name() && len(lost) > 0 && slices.Equal(c.Env, later.Env) && len(without(later.flags, c.flags)) == 0 &&
		(slices.Equal(gained, []string{"./..."}) || later.name() == strings.Join(append([]string{later.program}, later.operands...), " ")):
		return same
	case len(lost) > 0, len(bare) > 0 && (c.role == checks || len(c.operands) == 0 || len(flags) == 0 && c.program != "git"):
		return unrelated
	case len(flags)+len(gained) == 0 && slices.Equal(c.Env, later.Env) && c.launch() == later.launch():
		return same
	}
	return variant
}

// launch returns the words that start c's program, apart from a time limit.
func (c command) launch() string {
	line := timeLimit().ReplaceAllString(strings.Join(c.Words, " "), "")
	before := launcher().FindString(line)
	program, _, _ := strings.Cut(line[len(before):], " ")
	return before + program
}

var timeLimit = lazy.Regexp(`^timeout \d\S* `)

func without(words, others []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(w string) bool { return slices.Contains(others, w) })
}
