package engram9

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/engram9/engram9/"

// layers lists every package, top down. One may import only from layers below it.
var layers = []string{
	"cmd/engram9 internal/bench internal/stress",
	"internal/httpapi internal/demo internal/hooks internal/eval internal/eval/causal internal/eval/evolution internal/viewer",
	"internal/mcpserver internal/connect",
	"internal/surface internal/eval/scratch",
	"memory",
	"internal/compare internal/batch",
	"internal/store internal/plan internal/timeline",
	"internal/agent internal/rank internal/codemap internal/scope internal/proxy",
	"acm/execution",
	"acm",
	"acm/evidence acm/adapter",
	"scan internal/distill internal/alike internal/edits internal/cache internal/drift okf/validate okf/migrate",
	"compiler internal/logfile internal/ingest internal/extract gitstore internal/testenv",
	"internal/authored internal/recur internal/ci",
	"okf internal/transcript internal/briefing internal/tense internal/naming internal/signing internal/archive internal/wikilink",
	"compiler/event internal/embedding internal/model internal/model/modeltest internal/symbols internal/redact internal/search internal/markdown internal/textfile internal/frontmatter internal/loopback",
	"internal/fault internal/process internal/textdiff internal/when internal/wording",
	"internal/lazy",
}

// banned lists what a package may not reach, even through others. An entry
// covers the packages below it.
var banned = map[string]string{
	"compiler": "github.com/go-git database/sql modernc.org net/http os/exec " + module + "gitstore",
	"acm":      "github.com/go-git database/sql modernc.org " + module + "gitstore",
	"okf":      module + "compiler",
	"gitstore": module + "compiler " + module + "okf",
}

// pure packages may not themselves import a source of outside state.
const pure = "acm acm/execution acm/evidence acm/adapter compiler internal/distill internal/codemap internal/recur internal/tense internal/edits okf internal/compare internal/authored internal/naming internal/markdown internal/extract internal/alike"

func TestImportsPointDown(t *testing.T) {
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}}|{{join .Imports " "}}|{{join .Deps " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	layerOf := func(pkg string) int {
		return slices.IndexFunc(layers, func(l string) bool { return slices.Contains(strings.Fields(l), pkg) })
	}
	for line := range strings.Lines(string(out)) {
		fields := strings.Split(line, "|")
		pkg, ours := strings.CutPrefix(fields[0], module)
		if ours && layerOf(pkg) < 0 {
			t.Errorf("%s is in no layer", pkg)
		}
		for _, imported := range strings.Fields(fields[1]) {
			if name, ours := strings.CutPrefix(imported, module); ours && layerOf(name) <= layerOf(pkg) {
				t.Errorf("%s imports %s, which is not below it", pkg, name)
			}
			if slices.Contains(strings.Fields(pure), pkg) && within(imported, "os math/rand crypto/rand net/http runtime") {
				t.Errorf("%s must be pure, and imports %s", pkg, imported)
			}
		}
		for _, dep := range strings.Fields(fields[2]) {
			if within(dep, banned[pkg]) {
				t.Errorf("%s depends on %s", pkg, dep)
			}
		}
	}
}

func within(pkg, roots string) bool {
	return slices.ContainsFunc(strings.Fields(roots), func(root string) bool { return strings.HasPrefix(pkg+"/", root+"/") })
}
