package trail

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"

	"github.com/engram9/engram9/acm"
	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/store/folder"
)

// PurgeDrafts takes some texts out of the orientations that were drafted from the trails
// and the intentions. Those are people's to commit, so it changes the work tree alone.
func PurgeDrafts(ctx context.Context, f *folder.Folder, texts []string) error {
	if len(texts) == 0 {
		return nil
	}
	code := f.Code(ctx, "")
	names, err := code.Holding(ctx, []string{acm.DraftBegins})
	for _, name := range names {
		if path.Base(path.Dir(name)) != acm.Folder {
			continue
		}
		file := filepath.Join(code.Root(), filepath.FromSlash(name))
		old, failed := os.ReadFile(file)
		if next := acm.PurgeDraft(old, texts); !bytes.Equal(next, old) {
			if failed = code.WriteFiles([]gitstore.File{{Path: name, Data: next}}); failed == nil {
				f.Notify(fault.New("the text was taken out of this draft too").At(folder.ShortPath(file), 0).Next("commit it with git"))
			}
		}
		err = errors.Join(err, failed)
	}
	return err
}
