package ci

import (
	"bytes"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"
)

// The scripts ci_github and ci_gitlab in cmd/engram9 run the workflows' steps.

var branches = []string{"main", "release/1.x", "true", "1.0", "mémoire", `a+b'"$(x)${{y}}`, "!not", "#x,y]", "a&&b||c"}

func render(t *testing.T, host Host, branch string) []byte {
	t.Helper()
	data, err := Workflow{Host: host, Store: "my notes/" + branch, Branch: branch}.Render()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestActionlint(t *testing.T) {
	if _, err := exec.LookPath("actionlint"); err != nil && os.Getenv("REQUIRE_ACTIONLINT") == "" {
		t.Skip("needs actionlint; .ci/run installs it")
	}
	for _, branch := range branches {
		lint := exec.Command("actionlint", "-ignore", "SC2016", "-") // a $ in a quoted name is meant not to expand
		lint.Stdin = bytes.NewReader(render(t, GitHub, branch))
		if out, err := lint.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", branch, err, out)
		}
	}
}

func TestGitLabPublishesOnOneBranch(t *testing.T) {
	for _, branch := range branches {
		var jobs map[string]struct{ Rules []struct{ If string } }
		if err := yaml.Unmarshal(render(t, GitLab, branch), &jobs); err != nil {
			t.Fatal(branch, err)
		}
		rule := jobs[Workflow{Store: "my notes/" + branch}.Name()+"-publish"].Rules[0].If
		for _, other := range branches {
			holds := rule == `$CI_COMMIT_BRANCH == "`+other+`"`
			if pattern, ok := strings.CutPrefix(rule, "$CI_COMMIT_BRANCH =~ "); ok {
				holds = regexp.MustCompile(strings.Trim(pattern, "/")).MatchString(other)
			}
			if holds != (other == branch) {
				t.Errorf("%s: %s is %v on %s", branch, rule, holds, other)
			}
		}
	}
}

func TestPullRequestsGetNoSecret(t *testing.T) {
	text := string(render(t, GitHub, "main"))
	before, _, _ := strings.Cut(text, "\n  publish:\n")
	check, comment, found := strings.Cut(before, "\n  comment:\n")
	if !found || strings.Contains(before, "secrets.") || strings.Contains(check, ": write") || strings.Contains(text, "pull_request_target") {
		t.Errorf("a pull request's jobs have a secret, or its check may write:\n%s", text)
	}
	if strings.Count(comment, ": write") != 1 || regexp.MustCompile(`uses:|\b(git|go|engram9) `).MatchString(comment) {
		t.Errorf("the comment job may do more than comment:\n%s", comment)
	}
}

func TestUnprintableNamesAreRefused(t *testing.T) {
	for _, name := range []string{"", "a\nb", "a\u2028b", "a\u0085b"} {
		if _, err := (Workflow{Host: GitHub, Store: name, Branch: "main"}).Render(); err == nil {
			t.Errorf("%q was accepted", name)
		}
	}
}
