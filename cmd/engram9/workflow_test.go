package main

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"gopkg.in/yaml.v3"
)

// A job is one of GitHub's, with steps, or one of GitLab's, with scripts.
type job struct {
	Steps []struct {
		Run string
		Env map[string]string
	}
	Extends string
	Before  []string `yaml:"before_script"`
	Script  []string
}

var setting = regexp.MustCompile(`^\$\{\{ (secrets|vars)\.(\w+) \}\}$`)

// job FILE NAME runs the commands of a workflow's job, in the shell that its host
// would use. The checkout is the script's to make. On GitHub, secrets.X and vars.X
// come from the variables secrets_X and vars_X.
func runJob(ts *testscript.TestScript, neg bool, args []string) {
	var github struct {
		Env  map[string]string
		Jobs map[string]job
	}
	data := []byte(ts.ReadFile(args[0]))
	ts.Check(yaml.Unmarshal(data, &github))
	// So that building from source does not begin with the standard library.
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	ts.Check(err)
	ts.Setenv("GOCACHE", strings.TrimSpace(string(cache)))
	if github.Jobs != nil {
		err = runSteps(ts, github.Jobs[args[1]], github.Env)
	} else {
		var gitlab map[string]job
		ts.Check(yaml.Unmarshal(data, &gitlab))
		j := gitlab[args[1]]
		err = ts.Exec("bash", "-eo", "pipefail", "-c", strings.Join(slices.Concat(gitlab[j.Extends].Before, j.Script), "\n"))
	}
	if (err != nil) != neg {
		ts.Fatalf("the job ended with: %v", err)
	}
}

func runSteps(ts *testscript.TestScript, j job, shared map[string]string) error {
	added := filepath.Join(ts.Getenv("WORK"), "github-path")
	ts.Check(os.WriteFile(added, nil, 0o666))
	for _, step := range j.Steps {
		if strings.Contains(step.Run, "${{") {
			ts.Fatalf("GitHub would expand part of this:\n%s", step.Run)
		}
		path := cmp.Or(strings.TrimSpace(ts.ReadFile(added)), "/absent") + ":" + ts.Getenv("PATH")
		line := []string{"GITHUB_PATH=" + added, "PATH=" + path}
		for _, env := range []map[string]string{shared, step.Env} {
			for name, value := range env {
				line = append(line, name+"="+ts.Getenv(setting.ReplaceAllString(value, "${1}_$2")))
			}
		}
		if err := ts.Exec("env", append(line, "bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step.Run)...); err != nil {
			return err
		}
	}
	return nil
}
