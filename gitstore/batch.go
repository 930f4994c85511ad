package gitstore

import (
	"bytes"
	"compress/zlib"
	"context"
	"crypto/sha1"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/engram9/engram9/internal/fault"
)

// maxLoose is the most objects that are stored one a file. It is git's own limit
// for a fetch.
const maxLoose = 100

// A batch holds new objects until save stores them. Until a ref leads to them they
// look like garbage, so it keeps them at hand in case "git gc" takes them away.
type batch struct {
	repo       *Repo
	objects    []object
	added      map[ID]bool
	compressor *zlib.Writer
	trees      []object // if set, save leaves these to saveTrees
	keep       string   // the file that shields their pack, if they are in one
}

type object struct {
	id   ID
	kind plumbing.ObjectType
	data []byte
}

func (r *Repo) newBatch() *batch {
	compressor, _ := zlib.NewWriterLevel(nil, zlib.BestSpeed) // fails on a bad level only
	return &batch{repo: r, added: map[ID]bool{}, compressor: compressor}
}

func (r *Repo) objectsDir() string { return filepath.Join(r.commonDir, "objects") }

// collecting reports whether "git gc" may be running.
func (r *Repo) collecting() bool { return exists(filepath.Join(r.commonDir, "gc.pid")) }

func (b *batch) add(kind plumbing.ObjectType, data []byte) ID {
	id := objectID(kind, data)
	if !b.added[id] {
		b.added[id], b.objects = true, append(b.objects, object{id, kind, data})
	}
	return id
}

// deflate cannot fail, as it writes to a buffer.
func (b *batch) deflate(to *bytes.Buffer, data []byte) {
	b.compressor.Reset(to)
	b.compressor.Write(data)
	b.compressor.Close()
}

// save stores the objects durably. Call release once something refers to them.
func (b *batch) save(ctx context.Context) error {
	if all := len(b.objects) + len(b.trees); all > maxLoose || all > 0 && b.repo.collecting() {
		return b.savePack(ctx)
	}
	return b.saveFew(ctx, b.objects)
}

func (b *batch) saveFew(ctx context.Context, objects []object) error {
	err := b.saveLoose(objects)
	if os.IsNotExist(err) { // a gc removed a temporary file or an empty folder
		return b.savePack(ctx)
	}
	return cannotStore(err)
}

// deferTrees keeps the trees back from save. Nothing needs them until the ref moves, so
// they can wait for the disk while git rewrites the index.
func (b *batch) deferTrees() {
	b.objects = slices.DeleteFunc(b.objects, func(o object) bool {
		if o.kind == plumbing.TreeObject {
			b.trees = append(b.trees, o)
		}
		return o.kind == plumbing.TreeObject
	})
}

// saveTrees stores what deferTrees kept back. HEAD must be locked, which holds a gc off.
func (b *batch) saveTrees(ctx context.Context) error { return b.saveFew(ctx, b.trees) }

// exposed reports whether a gc may delete the saved objects, or has done so.
func (b *batch) exposed() bool {
	collecting := b.repo.collecting()
	return b.keep == "" && slices.ContainsFunc(b.objects, func(o object) bool { return collecting || !exists(loosePath(b.repo.objectsDir(), o.id)) })
}

// savePack stores the objects as a fetch does: in one pack, marked to be kept.
func (b *batch) savePack(ctx context.Context) (err error) {
	b.objects, b.trees = append(b.objects, b.trees...), nil
	pack, out := b.pack(), ""
	index := git(b.repo.root, "index-pack", "--stdin", "--keep="+b.repo.tempPrefix())
	for range 5 {
		// A gc may remove this one's temporary files too.
		if out, err = feed(ctx, index, pack); !said(err, "No such file") && !said(err, "cannot store") && !said(err, "unable to rename") {
			break
		}
	}
	if err == nil {
		_, name, _ := strings.Cut(strings.TrimSpace(out), "\t")
		b.keep = filepath.Join(b.repo.objectsDir(), "pack", "pack-"+name+".keep")
	}
	return cannotStore(err)
}

// pack returns the objects in the format of gitformat-pack, with no deltas.
func (b *batch) pack() string {
	pack := bytes.NewBuffer(binary.BigEndian.AppendUint32([]byte("PACK\x00\x00\x00\x02"), uint32(len(b.objects))))
	for _, o := range b.objects {
		size := uint64(len(o.data))
		header := []byte{byte(o.kind)<<4 | byte(size&15)}
		if size > 15 {
			header[0] |= 0x80
			header = binary.AppendUvarint(header, size>>4)
		}
		pack.Write(header)
		b.deflate(pack, o.data)
	}
	sum := sha1.Sum(pack.Bytes())
	pack.Write(sum[:])
	return pack.String()
}

func (b *batch) release() {
	if b.keep != "" {
		os.Remove(b.keep)
		b.keep = ""
	}
}

func cannotStore(err error) error {
	if err == nil {
		return nil
	}
	return fault.New("cannot store a git object: %w", err).Next(diskHint)
}
