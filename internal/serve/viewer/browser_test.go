package viewer

import (
	"cmp"
	"flag"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

var shots = flag.String("shots", "", "keep the browsers' screenshots in this folder")

func TestInBrowsers(t *testing.T) {
	t.Parallel()
	firefox, _ := exec.LookPath("firefox-esr")
	chromium, chromiumErr := exec.LookPath(cmp.Or(os.Getenv("CHROMIUM"), "chromium"))
	firefox, firefoxErr := exec.LookPath(cmp.Or(os.Getenv("FIREFOX"), firefox, "firefox"))
	_, nodeErr := exec.LookPath("node")
	_, moduleErr := os.Stat("testdata/browser/node_modules/puppeteer-core")
	if err := cmp.Or(chromiumErr, firefoxErr, nodeErr, moduleErr); err != nil && os.Getenv("REQUIRE_BROWSER") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skipf(`needs Chromium, Firefox, Node and "npm ci --prefix internal/serve/viewer/testdata/browser": %v`, err)
	}
	p, dir := newProject(t), t.TempDir()
	must(p.Write(dir))
	folder := url.URL{Scheme: "file", Path: filepath.ToSlash(dir) + "/"}
	for name, program := range map[string]string{"chrome": chromium, "firefox": firefox} {
		t.Run(name, func(t *testing.T) {
			browse := exec.CommandContext(t.Context(), "node", "testdata/browser/browse.js", name, program, p.url+p.PrivatePath(), folder.String(), *shots)
			if out, err := browse.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
		})
	}
}
