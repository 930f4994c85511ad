package failure

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// printed returns what real tools printed, by case. Each file has the same failures, in another project.
func printed(t *testing.T, file string) map[string]string {
	archive, err := txtar.ParseFile("testdata/" + file + ".txtar")
	if err != nil {
		t.Fatal(err)
	}
	outputs := make(map[string]string)
	for _, f := range archive.Files {
		_, outputs[f.Name], _ = strings.Cut(string(f.Data), "\n") // the first line is the command
	}
	return outputs
}

func TestAnErrorIsKnownAgainAndIsLikeNoOther(t *testing.T) {
	again := printed(t, "again")
	known := make(map[string]Fingerprint)
	for name, output := range again {
		known[name] = Of("x", output)
	}
	for name, output := range printed(t, "first") {
		f := Of("x", output)
		for other, later := range again {
			if want := name == other && !strings.HasPrefix(name, "none-"); f.Within(known[other]) != want {
				a, _ := sift(output)
				b, _ := sift(later)
				t.Errorf("%s within %s: want %v\n%q\n%q", name, other, want, a, b)
			}
		}
		if !Shown(output) && name != "none-grep" {
			t.Errorf("%s is not seen to be a failure", name)
		}
		if inCode := strings.Contains("go-undefined pytest-assert make-tabs cargo-crate2 cargo-types", name); f.InCode() != inCode {
			t.Errorf("%s is of kind %q", name, f.Kind)
		}
	}
}

func TestWhatMayDiffer(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"2026-03-04T10:00:01Z ERROR job 81f3a9c2 cannot take lock /var/run/a/x.pid after 30s", "2027-01-09T23:10:44Z ERROR job 0b77e1d4 cannot take lock /tmp/q/y.pid after 1.5s", true},
		{"Exit code 1\nError: token expired", "Output: \x1b[31mError: token expired\x1b[0m\r\nError: (none)\nExit Code: 1", true},
		{"E   ModuleNotFoundError: No module named 'yaml'", "ModuleNotFoundError: No module named 'yaml'", true},
		{"dial tcp 127.0.0.1:5432: connect: connection refused", "dial tcp 10.0.0.7:5433: connect: connection refused", true},
		{"dial tcp 127.0.0.1:5432: connect: connection refused", "dial tcp 127.0.0.1:6379: connect: connection refused", false},
		{"Error: request failed with status 401", "Error: request failed with status 503", false},
		{"schema is at 12, code at 13\nexit status 1", "schema is at 40, code at 42\nexit status 1", true},
		{"schema is at 12, code at 13\nexit status 1", "disk is full\nexit status 1", false},
		{"Error: Process completed with exit code 1.", "Error: Process completed with exit code 1.", false},
		{"--- FAIL: TestA (0.00s)\nFAIL\nexit status 1\nFAIL\tshop\t0.1s", "--- FAIL: TestB (0.00s)\nFAIL\nexit status 1\nFAIL\tshop\t0.1s", false},
		{"schema of /a/x.db: got 4, want 5", "schema of /b/y.db: got 7, want 9", true},
		{"    a_test.go:9: got 4, want 3", "    a_test.go:9: got 7, want 1", false},
	} {
		if got := Of("x", c.a).Within(Of("x", c.b)); got != c.same {
			t.Errorf("%q within %q: got %v", c.a, c.b, got)
		}
	}
	if Of("ssh", "Permission denied").Within(Of("docker", "Permission denied")) {
		t.Error("so vague an error is only the same from the same program")
	}
}

func TestAPassIsNotTakenForAFailure(t *testing.T) {
	for _, output := range []string{"", "ok  \tshop/errors\t0.1s", "12 passed, 0 failed", "test_missing_file PASSED", "npm warn deprecated x: cannot be used", "Found 0 errors."} {
		if Shown(output) {
			t.Errorf("%q", output)
		}
	}
}
