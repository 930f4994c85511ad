package modeltest

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"

	"github.com/engram9/engram9/internal/testenv"
)

// usersCache is found before a TestMain changes the home folder.
var usersCache, _ = os.UserCacheDir()

// UsePulled lets the test use the real models that "engram9 model pull" has put in the user's cache,
// or in the one that MODEL_CACHE names. With none it skips the test, unless REQUIRE_MODEL is set.
// The test must not pull or remove any.
func UsePulled(t testing.TB) {
	t.Helper()
	models := filepath.Join(cmp.Or(os.Getenv("MODEL_CACHE"), usersCache), "engram9", "models")
	_, err := os.Stat(filepath.Join(models, "index.json"))
	if err == nil {
		own := filepath.Join(OwnCache(t), "engram9")
		err = cmp.Or(os.MkdirAll(own, 0o777), os.Symlink(models, filepath.Join(own, "models")))
	}
	if err != nil && os.Getenv("REQUIRE_MODEL") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(`needs the model that "engram9 model pull" fetches: `, err)
	}
}

// OwnCache gives the test an empty cache folder of the user's, and returns it.
func OwnCache(t testing.TB) string {
	t.Helper()
	t.Setenv("XDG_CACHE_HOME", "")
	for name, value := range testenv.Vars(t.TempDir()) {
		t.Setenv(name, value)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		t.Fatal(err)
	}
	return cache
}

// SentenceFolder returns a folder that holds a [SentenceModel], for a test to pull into its [OwnCache].
func SentenceFolder(t testing.TB, meanings ...string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range SentenceModel(meanings...) {
		testenv.Write(t, dir, name, content)
	}
	return dir
}
