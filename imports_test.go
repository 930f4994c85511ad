package engram9

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/engram9/engram9/"

// layers lists the folders, top down. A package may import from its own folder,
// and from the layers below.
var layers = []string{
	"cmd examples",
	"internal/eval",
	"internal/serve",
	"memory",
	"internal/govern internal/recall",
	"internal/judge",
	"internal/input",
	"internal/store",
	"memory/report",
	"memory/fact",
	"scan",
	"acm compiler gitstore okf/migrate okf/validate",
	"internal/wiki internal/model",
	"internal/testenv",
	"compiler/event okf",
	"internal/text internal/system",
	"internal/fault memory/notice",
}

// behindMemory is what a surface reaches only through package memory.
const behindMemory = "internal/govern internal/recall internal/judge internal/input internal/store"

// banned lists what a package may not reach, even through others.
var banned = map[string]string{
	"compiler": "github.com/go-git database/sql modernc.org net/http os/exec " + module + "gitstore",
	"acm":      "github.com/go-git database/sql modernc.org " + module + "gitstore",
	"okf":      module + "compiler",
	"gitstore": module + "compiler " + module + "okf",
}

// pure folders may not themselves import a source of outside state.
const pure = "acm compiler internal/judge/experience internal/text/evidence internal/wiki internal/input/codemap internal/input/edits internal/text/markdown " +
	"internal/judge/alike internal/judge/distill internal/judge/extract internal/judge/recur internal/recall/compare internal/recall/tense"

func TestImportsPointDown(t *testing.T) {
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}}|{{join .Imports " "}}|{{join .Deps " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(out)) {
		fields := strings.Split(line, "|")
		pkg, ours := strings.CutPrefix(fields[0], module)
		folder, layer := folderOf(pkg)
		if ours && folder == "" {
			t.Errorf("%s is in no layer", pkg)
		}
		for _, imported := range strings.Fields(fields[1]) {
			name, ours := strings.CutPrefix(imported, module)
			switch other, below := folderOf(name); {
			case ours && other != folder && below <= layer:
				t.Errorf("%s imports %s, which is not below it", pkg, name)
			case folder == "internal/serve" && within(name, behindMemory):
				t.Errorf("%s imports %s, and should call memory", pkg, name)
			case (pkg == "okf" || pkg != "compiler/event" && within(pkg, pure)) && within(imported, "os math/rand crypto/rand net/http runtime"):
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

func TestInternalFoldersAreFewAndSayWhatTheyDo(t *testing.T) {
	folders, err := filepath.Glob("internal/*")
	if err != nil || len(folders) > 14 {
		t.Errorf("internal has %d folders, and may have 14: %v", len(folders), err)
	}
	for _, folder := range folders {
		if _, err := os.Stat(filepath.Join(folder, "doc.go")); err != nil {
			t.Error(err)
		}
	}
}

// folderOf returns the deepest folder of layers that holds pkg, and its layer.
func folderOf(pkg string) (folder string, layer int) {
	for i, folders := range layers {
		for f := range strings.FieldsSeq(folders) {
			if within(pkg, f) && len(f) > len(folder) {
				folder, layer = f, i
			}
		}
	}
	return folder, layer
}

func within(pkg, roots string) bool {
	return slices.ContainsFunc(strings.Fields(roots), func(root string) bool { return strings.HasPrefix(pkg+"/", root+"/") })
}
