package gitstore

import (
	"bytes"
	"crypto/sha1"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/engram9/engram9/internal/fault"
)

// A tree is one folder of a commit, by name. It is coded here because go-git's
// object package would add OpenPGP to the start-up of every command.
type tree map[string]node

// A node is a file, folder, symlink or submodule. The zero node is absent.
type node struct {
	mode filemode.FileMode
	id   ID
}

// folder returns the node's ID if it is a folder, and "" otherwise.
func (n node) folder() ID {
	if n.mode != filemode.Dir {
		return ""
	}
	return n.id
}

// file returns the node's ID if it is a regular file, and "" otherwise.
func (n node) file() ID {
	if !n.mode.IsRegular() && n.mode != filemode.Executable {
		return ""
	}
	return n.id
}

func decodeTree(data []byte) (t tree, ok bool) {
	t = make(tree, len(data)/48)
	for len(data) > 0 {
		head, rest, _ := bytes.Cut(data, []byte{0})
		digits, name, _ := strings.Cut(string(head), " ")
		mode, err := strconv.ParseUint(digits, 8, 32)
		if err != nil || name == "" || len(rest) < sha1.Size {
			return nil, false
		}
		t[name] = node{filemode.FileMode(mode), ID(hex.EncodeToString(rest[:sha1.Size]))}
		data = rest[sha1.Size:]
	}
	return t, true
}

func (t tree) encode() []byte {
	// Git sorts a folder as if its name ended in a slash.
	keys := make([]string, 0, len(t))
	for name, n := range t {
		if n.mode == filemode.Dir {
			name += "/"
		}
		keys = append(keys, name)
	}
	slices.Sort(keys)
	var data []byte
	for _, key := range keys {
		name := strings.TrimSuffix(key, "/")
		n := t[name]
		data = append(strconv.AppendUint(data, uint64(n.mode), 8), ' ')
		data = append(append(data, name...), 0)
		data, _ = hex.AppendDecode(data, []byte(n.id)) // every id here was encoded by us
	}
	return data
}

// tree returns a tree that the caller must not change. The tree "" is empty.
func (r *Repo) tree(id ID) (tree, error) {
	if id == "" {
		return tree{}, nil
	}
	if t := r.trees.get(id); t != nil {
		return t, nil
	}
	data, err := r.objects.read(plumbing.TreeObject, id)
	if err != nil {
		return nil, err
	}
	t, ok := decodeTree(data)
	if !ok {
		return nil, r.damaged(plumbing.TreeObject, id)
	}
	r.trees.put(id, t)
	return t, nil
}

// rootTree returns the ID of a commit's tree, and "" for the commit "".
func (r *Repo) rootTree(commit ID) (ID, error) {
	if commit == "" {
		return "", nil
	}
	if id := r.trees.root(commit); id != "" {
		return id, nil
	}
	data, err := r.objects.read(plumbing.CommitObject, commit)
	if err != nil {
		return "", err
	}
	var id ID
	if _, err := fmt.Fscanf(bytes.NewReader(data), "tree %s", &id); err != nil || !id.valid() {
		return "", r.damaged(plumbing.CommitObject, commit)
	}
	r.trees.putRoot(commit, id)
	return id, nil
}

func (r *Repo) damaged(kind plumbing.ObjectType, id ID) error {
	return fault.New("%s %s is damaged", kind, id).At(r.root, 0).Next(`run "git fsck"`)
}

// maxCachedNodes bounds the cache in a process that lives long.
const maxCachedNodes = 1 << 17

// A treeCache serves callers that look up many paths of one commit. When it is
// full it starts again.
type treeCache struct {
	mu                   sync.Mutex
	trees                map[ID]tree
	nodes                int
	lastCommit, lastRoot ID
}

func (c *treeCache) get(id ID) tree {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.trees[id]
}

func (c *treeCache) put(id ID, t tree) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.trees == nil || c.nodes > maxCachedNodes {
		c.trees, c.nodes = map[ID]tree{}, 0
	}
	c.trees[id] = t
	c.nodes += min(len(t), maxCachedNodes/4) // one huge folder must not evict the path to itself
}

func (c *treeCache) root(commit ID) ID {
	c.mu.Lock()
	defer c.mu.Unlock()
	if commit != c.lastCommit {
		return ""
	}
	return c.lastRoot
}

func (c *treeCache) putRoot(commit, root ID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastCommit, c.lastRoot = commit, root
}
