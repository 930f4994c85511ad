package scope

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/engram9/engram9/acm"
	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/store/folder"
)

// changedSince returns the governed files that HEAD has otherwise than a review saw them.
func (h history) changedSince(ctx context.Context, review acm.Reviewed) (files []string, err error) {
	if h.head == "" {
		return nil, nil
	}
	seen, err := h.reviewed(ctx, review)
	if err != nil || seen == "" {
		return nil, err
	}
	root := path.Dir(h.folder)
	then, err := h.repo.Lookup(seen, root)
	if err != nil {
		return nil, err
	}
	now, err := h.repo.Lookup(h.head, root)
	if err != nil {
		return nil, err
	}
	entries, err := h.repo.Diff(then.ID, now.ID)
	for _, e := range entries {
		if name := path.Join(root, e.Path); !h.isRecord(name) {
			files = append(files, name)
		}
	}
	return files, err
}

// reviewed returns the commit that a review names. If it names none, or a squash has
// dropped that, it is the one that added the review to the trail, or "".
func (h history) reviewed(ctx context.Context, review acm.Reviewed) (gitstore.ID, error) {
	if review.Revision != "" && strings.Trim(strings.ToLower(review.Revision), "0123456789abcdef") == "" {
		if commit, unknown := h.repo.History.Resolve(ctx, review.Revision); unknown == nil {
			return commit, nil
		}
	}
	edits, _, err := h.repo.History.Edits(ctx, h.head, "", path.Join(h.folder, acm.TrailFile))
	for _, e := range edits {
		var trail []byte
		if err := h.blob(e.After, &trail); err != nil || review.In(trail) {
			return e.Commit, err
		}
	}
	return "", err
}

// isRecord reports whether a file is of a scope's own folder or of a store, which a review itself changes.
func (h history) isRecord(name string) bool {
	parts := strings.Split(name, "/")
	for i, part := range parts {
		if !slices.Contains([]string{folder.Raw, folder.Wiki, folder.Signers, folder.ConfigFile}, part) {
			continue
		}
		if config, _ := h.repo.Lookup(h.head, path.Join(path.Join(parts[:i]...), folder.ConfigFile)); config.ID != "" {
			return true
		}
	}
	return slices.Contains(parts, acm.Folder)
}
