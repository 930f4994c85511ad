package migrate

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/frontmatter"
	"github.com/engram9/engram9/internal/text/markdown"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// A wiki is what must be known of the whole folder to migrate one page of it.
type wiki struct {
	files    fs.FS
	pages    []string
	folders  map[string]bool
	sidecars map[string]string // by the path of the page, without its extension
	names    *nameIndex
	notices  []Notice

	version string // the one that the root index declares
	legacy  bool   // the earlier engram9 wrote it
	linked  bool   // wikilinks join its pages
}

func survey(ctx context.Context, files fs.FS) (*wiki, error) {
	w := &wiki{files: files, folders: map[string]bool{}, sidecars: map[string]string{}}
	if err := w.list(); err != nil {
		return nil, fault.Usage("%w", err).Next("check the folder's permissions")
	}
	w.legacy = w.hasLegacyLayout()
	for _, name := range w.pages {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if d, err := w.open(name); err == nil { // the error is met again, and reported, later
			w.learn(d)
		}
	}
	return w, nil
}

func (w *wiki) list() error {
	var targets []string
	err := fs.WalkDir(w.files, ".", func(name string, entry fs.DirEntry, err error) error {
		if name == "." {
			return err
		}
		hidden := strings.HasPrefix(entry.Name(), ".")
		above, below, isMeta := strings.Cut("/"+name, "/.meta/")
		switch {
		case err != nil:
			w.notices = append(w.notices, unreadable(name, err))
		case entry.IsDir() && hidden && entry.Name() != ".meta":
			return fs.SkipDir
		case hidden:
		case isMeta:
			if stem, ok := strings.CutSuffix(below, ".json"); ok && entry.Type().IsRegular() {
				w.sidecars[(above + "/" + stem)[1:]] = name
			}
		case entry.IsDir():
			w.folders[name] = true
		case entry.Type().IsRegular():
			if targets = append(targets, name); markdown.IsFile(name) {
				w.pages = append(w.pages, name)
			}
		case markdown.IsFile(name):
			w.notices = append(w.notices, Notice{Path: name, Message: "skipped, as it is a symbolic link or a special file", Hint: "put the page itself here"})
		}
		return nil
	})
	slices.Sort(w.pages)
	w.names = indexNames(targets)
	return err
}

// hasLegacyLayout reports whether the pages are filed by memory type. One such
// folder among others is not enough: any wiki may have a "semantic".
func (w *wiki) hasLegacyLayout() bool {
	filed, others := map[string]bool{}, false
	for _, name := range w.pages {
		if top, _, _ := strings.Cut(naming.Unarchived(name), "/"); naming.IsMemoryFolder(top) {
			filed[top] = true
		} else if base := path.Base(name); base != indexFile && base != logFile {
			others = true
		}
	}
	return len(filed) > 1 || len(filed) == 1 && !others
}

// read returns a file that is within the limit for a page.
func (w *wiki) read(name string) ([]byte, error) {
	info, err := fs.Stat(w.files, name)
	if err != nil {
		return nil, err
	}
	if info.Size() > frontmatter.MaxPage {
		return nil, fault.New("the file is %w of 16 MiB", frontmatter.ErrTooLarge).At(name, 0).Next("split it")
	}
	return fs.ReadFile(w.files, name)
}

// learn notes what one page says of the whole.
func (w *wiki) learn(d *document) {
	if d.path == indexFile {
		w.version = d.value("okf_version")
	}
	for _, key := range []string{"aliases", "alias"} {
		for _, alias := range frontmatter.Items(d.get(key)) {
			w.names.alias(frontmatter.Text(alias), d.path)
		}
	}
	if d.isCompiled() {
		return
	}
	w.legacy = w.legacy || w.sidecars[markdown.TrimExtension(d.path)] != "" || d.header().isLegacy()
	w.linked = w.linked || w.hasLiveLink(d)
}

// isVault reports whether the folder has so far been a wiki rather than a bundle,
// so that its authors did not mean "status" or "index.md" as the format does.
func (w *wiki) isVault() bool { return w.linked && w.version == "" }
