package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// inherited lists the prefixes of variables that must not reach a test.
var inherited = []string{
	"GIT_", "SSH_", "GNUPGHOME", "GPG_", "XDG_", "ENGRAM9_", "EMAIL", "NO_COLOR", "CI", "CLAUDE_", "HF_",
	"ANTHROPIC_", "OPENAI_", "GEMINI_", "GOOGLE_API_", "OLLAMA_", "LLM_", "ACP",
	"WIKI_BACKEND", "COMPILE_BACKEND", "QUERY_BACKEND", "BATCH_INGEST_",
}

// Vars returns the variables that make home a user's whole world.
func Vars(home string) map[string]string {
	return map[string]string{
		"HOME":                home,
		"USERPROFILE":         home,
		"APPDATA":             filepath.Join(home, "config"),
		"LOCALAPPDATA":        filepath.Join(home, "cache"),
		"GIT_CONFIG_NOSYSTEM": "1",
		"TZ":                  "UTC",
		"GIT_EDITOR":          "true",
	}
}

// Main runs a package's tests in an empty home folder. Call it from TestMain.
func Main(m *testing.M) {
	home, err := os.MkdirTemp("", "engram9-home-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	for _, pair := range os.Environ() {
		name, _, _ := strings.Cut(pair, "=")
		if slices.ContainsFunc(inherited, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			os.Unsetenv(name)
		}
	}
	for name, value := range Vars(home) {
		os.Setenv(name, value)
	}
	m.Run()
}

// Git runs git in dir and returns its trimmed output. A failure ends the test.
func Git(t testing.TB, dir string, args ...string) string {
	t.Helper()
	cmd := exec.Command("git", args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return strings.TrimSpace(string(out))
}

// NeedKeygen skips a test that has git or ssh-keygen check a signature, on a
// machine that has no ssh-keygen.
func NeedKeygen(t testing.TB) {
	t.Helper()
	if _, err := exec.LookPath("ssh-keygen"); err != nil {
		t.Skip("needs ssh-keygen")
	}
}

// Repo returns a new repository on branch main, with an author and no commits.
func Repo(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	Git(t, dir, "init", "-q", "-b", "main")
	Git(t, dir, "config", "user.name", "Test User")
	Git(t, dir, "config", "user.email", "test@example.com")
	return dir
}

// Write creates the file at the slash-separated path name below dir.
func Write(t testing.TB, dir, name, content string) {
	t.Helper()
	path := filepath.Join(dir, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}
