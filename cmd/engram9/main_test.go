package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"gopkg.in/yaml.v3"

	"github.com/engram9/engram9/internal/testenv"
	"github.com/engram9/engram9/internal/text/symbols"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"agent": callTool, "engram9": main})
}

// TestScripts runs the program as a user would. A script inherits no variable but
// PATH, and begins in an empty folder with a home folder of its own.
func TestScripts(t *testing.T) {
	top, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	corpus := filepath.Join(top, "../shared/corpus")
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			home, repo := filepath.Join(env.WorkDir, "home"), filepath.Join(env.WorkDir, "repo")
			for name, value := range testenv.Vars(home) {
				env.Setenv(name, value)
			}
			env.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(env.WorkDir))
			env.Setenv("CORPUS", corpus)
			env.Setenv("FORMAT1", filepath.Join(top, "testdata/format-1"))
			// Put together here, so that no scanner finds a token in this repository.
			env.Setenv("TOKEN", "gh"+"p_"+strings.Repeat("a1B2c3D4e5F6", 3))
			env.Cd = repo
			testenv.Write(t, home, ".gitconfig", "[user]\nname = Alice\nemail = alice@example.com\n[init]\ndefaultBranch = main\n")
			return os.MkdirAll(repo, 0o777)
		},
		Condition: func(cond string) (bool, error) {
			if cond == "cgo" {
				_, err := symbols.Parse("a.c", nil)
				return err == nil, nil
			}
			if cond != "corpus" {
				return false, fmt.Errorf("unknown condition %q", cond)
			}
			_, err := os.Stat(corpus)
			return err == nil, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"json": checkJSON, "drained": checkDrained, "keep": keepJSON, "write": writeFile, "replace": replaceInFile, "status": checkStatus,
			"job": runJob, "forge": runForge, "gnupg": newGnuPGHome, "sound": checkSound, "same": checkSameTree, "frontmatter": checkFrontmatter,
		},
	})
}

// lookup returns the value at a path in what was last printed.
func lookup(ts *testscript.TestScript, path string) string {
	value, err := valueAt([]byte(ts.ReadFile("stdout")), path)
	ts.Check(err)
	return value
}

// valueAt returns the value at a path such as hits.0.text in JSON. A last step of "#" is the length of a list.
func valueAt(data []byte, path string) (string, error) {
	var value any
	if err := json.Unmarshal(data, &value); err != nil {
		return "", err
	}
	for step := range strings.SplitSeq(path, ".") {
		ok := false
		switch v := value.(type) {
		case map[string]any:
			value, ok = v[step]
		case []any:
			if i, err := strconv.Atoi(step); err == nil && i < len(v) {
				value, ok = v[i], true
			} else if step == "#" {
				value, ok = len(v), true
			}
		}
		if !ok {
			return "", fmt.Errorf("no %s in %s", step, path)
		}
	}
	return fmt.Sprint(value), nil
}

// json PATH=VALUE...
func checkJSON(ts *testscript.TestScript, neg bool, args []string) {
	for _, arg := range args {
		path, want, _ := strings.Cut(arg, "=")
		if got := lookup(ts, path); (got == want) == neg {
			ts.Fatalf("%s is %q", path, got)
		}
	}
}

// keep VARIABLE PATH
func keepJSON(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv(args[0], lookup(ts, args[1]))
}

// write FILE LINE...
func writeFile(ts *testscript.TestScript, _ bool, args []string) {
	file := ts.MkAbs(args[0])
	ts.Check(os.MkdirAll(filepath.Dir(file), 0o777))
	ts.Check(os.WriteFile(file, []byte(strings.Join(args[1:], "\n")+"\n"), 0o666))
}

// replace FILE PATTERN TEXT, where TEXT may hold \r, \n and \0.
func replaceInFile(ts *testscript.TestScript, _ bool, args []string) {
	pattern, text := regexp.MustCompile(args[1]), ts.ReadFile(args[0])
	if !pattern.MatchString(text) {
		ts.Fatalf("no match in:\n%s", text)
	}
	text = pattern.ReplaceAllLiteralString(text, strings.NewReplacer(`\r`, "\r", `\n`, "\n", `\0`, "\x00").Replace(args[2]))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o666))
}

// status CODE PROGRAM ARGUMENT...
func checkStatus(ts *testscript.TestScript, _ bool, args []string) {
	if err := ts.Exec(args[1], args[2:]...); fmt.Sprint(err) != "exit status "+args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}

// sound checks that the repository is whole and clean, and that stock git
// verifies every commit that engram9 made.
func checkSound(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(ts.Exec("git", "fsck", "--strict"))
	ts.Check(ts.Exec("git", "status", "--porcelain"))
	if out := ts.ReadFile("stdout"); out != "" {
		ts.Fatalf("the work tree is not clean")
	}
	if _, err := exec.LookPath("ssh-keygen"); err != nil {
		ts.Logf("signatures not checked: git needs ssh-keygen for that")
		return
	}
	ts.Check(ts.Exec("git", "rev-list", "HEAD", "-E", "--grep=^(init|remember|supersede|retract|end|credit|confirm|ingest|import|purge|compile)[(:]"))
	ts.Check(ts.Exec("git", append([]string{"verify-commit"}, strings.Fields(ts.ReadFile("stdout"))...)...))
}

// same DIR DIR
func checkSameTree(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("git", "diff", "--no-index", "--exit-code", args[0], args[1]))
}

// frontmatter FILE KEY=VALUE... wants each value to be a YAML string.
func checkFrontmatter(ts *testscript.TestScript, _ bool, args []string) {
	header, _, _ := strings.Cut(strings.TrimPrefix(ts.ReadFile(args[0]), "---\n"), "\n---\n")
	var fields map[string]any
	ts.Check(yaml.Unmarshal([]byte(header), &fields))
	for _, arg := range args[1:] {
		if key, want, _ := strings.Cut(arg, "="); fields[key] != want {
			ts.Fatalf("%s is %#v", key, fields[key])
		}
	}
}
