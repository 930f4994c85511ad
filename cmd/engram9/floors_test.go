package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/engram9/engram9/internal/eval/scratch"
	"github.com/engram9/engram9/internal/model/modeltest"
	"github.com/engram9/engram9/internal/testenv"
)

type bounds map[string]float64 // by the path of a figure in a command's JSON

// floors are a little under what was measured. The weights were set on the same
// data, so these guard against regressions and measure nothing.
var floors = []struct {
	eval, file  string
	list        string // of the file's, which is cut to save time; "" is the file itself
	keep        int    // 0 keeps it all
	model       bool
	least, most bounds
}{
	{eval: "sessions", file: "sessions-specstory/sessions.json",
		least: bounds{"items.engram9.context": 14, "items.engram9.hook": 4, "silent": 32}},
	{eval: "sde-bench", file: "sde-bench/tasks.json", list: "decoys", keep: 20, least: bounds{
		"kinds.0.engram9.context": 13, "kinds.0.engram9.hook": 12,
		"kinds.1.engram9.context": 12, "kinds.1.engram9.hook": 10,
		"kinds.2.engram9.context": 3, "kinds.2.engram9.hook": 2}},
	{eval: "locomo", file: "locomo/locomo5.json", keep: 1, least: bounds{"recall": 0.8}},
	{eval: "weeks", file: "weeks/weeks.json", list: "projects", keep: 1,
		least: bounds{"correction_first.n": 9, "corrected_out.n": 4, "overlap_questions.n": 10},
		most:  bounds{"look_alikes_out.n": 1, "others_out.n": 0}},
	{eval: "weeks", file: "weeks/weeks.json", list: "projects", keep: 1, model: true,
		least: bounds{"correction_first.n": 11, "corrected_out.n": 5, "overlap_questions.n": 11, "paraphrase_questions.n": 5},
		most:  bounds{"look_alikes_out.n": 1, "others_out.n": 0}},
}

func TestEvaluationsStayAboveTheirFloors(t *testing.T) {
	for _, f := range floors {
		t.Run(f.eval, func(t *testing.T) {
			data, err := os.ReadFile("../../../shared/corpus/" + f.file)
			if _, gitErr := os.Stat("../../.git"); err != nil || gitErr != nil {
				t.Skip("needs ../shared/corpus, and this project's history for sde-bench's background")
			}
			dir := t.TempDir()
			testenv.Write(t, dir, filepath.Base(f.file), string(shortened(t, data, f.list, f.keep)))
			if f.eval == "locomo" {
				dir = filepath.Join(dir, filepath.Base(f.file))
			}
			command := exec.Command("engram9", "eval", f.eval, dir, "--json")
			command.Env, command.Stderr = scratch.Variables("PATH", "SYSTEMROOT"), t.Output()
			for name, value := range testenv.Vars(t.TempDir()) {
				command.Env = append(command.Env, name+"="+value)
			}
			if f.model {
				modeltest.UsePulled(t)
				command.Env = append(command.Env, scratch.Variables("HOME", "LOCALAPPDATA")...)
			} else {
				t.Parallel()
			}
			out, err := command.Output()
			if err != nil {
				t.Fatal(err)
			}
			t.Logf("%.0f s of CPU", (command.ProcessState.UserTime() + command.ProcessState.SystemTime()).Seconds())
			for path, least := range f.least {
				if got := figure(t, out, path); got < least {
					t.Errorf("%s is %v, under %v", path, got, least)
				}
			}
			for path, most := range f.most {
				if got := figure(t, out, path); got > most {
					t.Errorf("%s is %v, over %v", path, got, most)
				}
			}
		})
	}
}

// shortened returns JSON with only the first items of a list.
func shortened(t *testing.T, data []byte, list string, keep int) []byte {
	var value any
	if err := json.Unmarshal(data, &value); err != nil {
		t.Fatal(err)
	}
	if object, ok := value.(map[string]any); ok && keep > 0 {
		object[list] = object[list].([]any)[:keep]
	} else if keep > 0 {
		value = value.([]any)[:keep]
	}
	data, _ = json.Marshal(value) // it came from JSON
	return data
}

func figure(t *testing.T, report []byte, path string) float64 {
	text, err := valueAt(report, path)
	n, numberErr := strconv.ParseFloat(text, 64)
	if err != nil || numberErr != nil {
		t.Fatal(err, numberErr)
	}
	return n
}
