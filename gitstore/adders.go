package gitstore

import (
	"context"
	"maps"
	"os"
	"strings"
)

// adders maps the files of a folder to the commits that first added them. Finding
// those takes a walk of all history, so they are kept between runs.
type adders map[string]ID

// decodeAdders reads pairs of a path and a commit, and then the tip that they hold for.
// A file that is torn holds for none.
func decodeAdders(data []byte) (list adders, tip ID) {
	fields := strings.Split(string(data), "\x00")
	list = make(adders, len(fields)/2)
	for ; len(fields) > 2; fields = fields[2:] {
		list[fields[0]] = ID(fields[1])
	}
	if len(fields) != 1 {
		return nil, ""
	}
	return list, ID(fields[0])
}

func (list adders) encode(tip ID) (data []byte) {
	for name, commit := range list {
		data = append(data, name+"\x00"+string(commit)+"\x00"...)
	}
	return append(data, tip...)
}

func (h History) adders(ctx context.Context, tip ID, dir string) (adders, error) {
	if h.shallow() { // its history can grow at the far end
		return h.addedBy(ctx, dir, string(tip))
	}
	file := h.stateFile("added-" + string(BlobID([]byte(dir))[:8]))
	data, _ := os.ReadFile(file)
	list, since := decodeAdders(data)
	if since == tip {
		return list, nil
	}
	if !since.valid() || !h.extend(ctx, list, dir, since, tip) {
		var err error
		if list, err = h.addedBy(ctx, dir, string(tip)); err != nil {
			return nil, err
		}
	}
	writeShared(file, h.objectsDir(), h.tempPrefix(), list.encode(tip), 0o666) // or else they are found again
	return list, nil
}

// extend brings a list from one commit to a later one. It fails if they add a file that
// it has, since only a walk of everything tells which came first.
func (h History) extend(ctx context.Context, list adders, dir string, since, tip ID) bool {
	if later, _ := git(h.root, "merge-base", "--is-ancestor", string(since), string(tip)).test(ctx); !later {
		return false
	}
	more, err := h.addedBy(ctx, dir, string(tip), "^"+string(since))
	before := len(list)
	maps.Copy(list, more)
	return err == nil && len(list) == before+len(more)
}

func (h History) addedBy(ctx context.Context, dir string, commits ...string) (adders, error) {
	// -c counts a merge as adding a file only if no parent had it.
	out, err := h.log("--full-history", "--date-order", "-c", "--diff-filter=A", "--raw", "--format=%H").
		with(commits...).with("--", dir).output(ctx)
	list := adders{}
	var commit ID
	for fields := splitNUL(out); len(fields) > 0; fields = fields[1:] {
		switch field := strings.TrimSpace(fields[0]); {
		case ID(field).valid():
			commit = ID(field)
		case strings.HasPrefix(field, ":") && len(fields) > 1:
			fields = fields[1:]
			list[fields[0]] = commit // older commits come later
		}
	}
	return list, err
}

// Added returns, for each of some paths below dir, the earliest commit reachable from
// HEAD that added it. Paths that were never committed are left out.
func (h History) Added(ctx context.Context, dir string, paths []string) (map[string]Commit, error) {
	added := map[string]Commit{}
	head, err := headRef{h.layout}.read(ctx)
	if err != nil || head.Commit == "" || len(paths) == 0 {
		return added, err
	}
	adders, err := h.adders(ctx, head.Commit, dir)
	if err != nil {
		return nil, err
	}
	ends := h.shallowEnds()
	commits := map[ID]Commit{}
	for _, name := range paths {
		id, ok := adders[name]
		if !ok {
			continue
		}
		commit, ok := commits[id]
		if !ok {
			if commit, err = h.Commit(id); err != nil {
				return nil, err
			}
			commit.Truncated = strings.Contains(ends, string(id))
			commits[id] = commit
		}
		added[name] = commit
	}
	return added, nil
}
