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
		If  string
		Run string
		Env map[string]string
	}
	Extends string
	Before  []string `yaml:"before_script"`
	Script  []string
}

var setting = regexp.MustCompile(`^\$\{\{ ([\w.]+) \}\}$`)

// job FILE NAME runs the commands of a workflow's job, in the shell that its host
// would use. The checkout is the script's to make. On GitHub, an expression such as
// secrets.X comes from the variable secrets_X, and the check's outputs are left in such.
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
		if j.Before == nil {
			j.Before = gitlab[j.Extends].Before
		}
		err = ts.Exec("bash", "-eo", "pipefail", "-c", strings.Join(slices.Concat(j.Before, j.Script), "\n"))
	}
	if (err != nil) != neg {
		ts.Fatalf("the job ended with: %v", err)
	}
}

func runSteps(ts *testscript.TestScript, j job, shared map[string]string) error {
	temp, err := os.MkdirTemp(ts.Getenv("WORK"), "runner")
	ts.Check(err)
	added, outputs := filepath.Join(temp, "path"), filepath.Join(temp, "outputs")
	ts.Check(cmp.Or(os.WriteFile(added, nil, 0o666), os.WriteFile(outputs, nil, 0o666)))
	defer func() {
		for line := range strings.Lines(ts.ReadFile(outputs)) {
			name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
			ts.Setenv("needs_check_outputs_"+name, value)
		}
	}()
	for _, step := range j.Steps {
		if step.If != "" && step.If != "github.event_name == '"+ts.Getenv("github_event_name")+"'" {
			continue
		}
		if strings.Contains(step.Run, "${{") {
			ts.Fatalf("GitHub would expand part of this:\n%s", step.Run)
		}
		path := cmp.Or(strings.TrimSpace(ts.ReadFile(added)), "/absent") + ":" + ts.Getenv("PATH")
		line := []string{"GITHUB_PATH=" + added, "GITHUB_OUTPUT=" + outputs, "RUNNER_TEMP=" + temp, "PATH=" + path}
		for _, env := range []map[string]string{shared, step.Env} {
			for name, value := range env {
				line = append(line, name+"="+ts.Getenv(strings.ReplaceAll(setting.ReplaceAllString(value, "$1"), ".", "_")))
			}
		}
		if err := ts.Exec("env", append(line, "bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step.Run)...); err != nil {
			return err
		}
	}
	return nil
}
