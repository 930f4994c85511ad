package gitstore

import (
	"bytes"
	"compress/zlib"
	"context"
	"crypto/rand"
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
	layout
	plain      bool     // we may write loose files ourselves
	objects    []object // each after those that it refers to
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

func newBatch(l layout, settings config) *batch {
	compressor, _ := zlib.NewWriterLevel(nil, zlib.BestSpeed) // fails on a bad level only
	return &batch{layout: l, plain: settings.plainObjects(), added: map[ID]bool{}, compressor: compressor}
}

func (b *batch) add(kind plumbing.ObjectType, data []byte) ID {
	id := b.format.objectID(kind, data)
	if !b.added[id] {
		b.added[id], b.objects = true, append(b.objects, object{id, kind, data})
	}
	return id
}

// addTree returns "" for an empty tree, which git does not keep inside another.
func (b *batch) addTree(t tree) ID {
	if len(t) == 0 {
		return ""
	}
	return b.add(plumbing.TreeObject, t.encode())
}

// deflate cannot fail, as it writes to a buffer.
func (b *batch) deflate(to *bytes.Buffer, data []byte) {
	b.compressor.Reset(to)
	b.compressor.Write(data)
	b.compressor.Close()
}

// save stores the objects durably. Call release once something refers to them.
func (b *batch) save(ctx context.Context) error {
	if !b.plain {
		// Git stores each as it would its own, with whatever the repository's extensions call for.
		_, err := git(b.root, "unpack-objects", "-q").withConfig("core.fsync=objects", "core.fsyncMethod=fsync").feed(ctx, b.pack())
		return cannotStore(err)
	}
	if all := len(b.objects) + len(b.trees); all > maxLoose || all > 0 && b.collecting() {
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
	if !b.plain {
		return
	}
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
	collecting := b.collecting()
	return b.keep == "" && slices.ContainsFunc(b.objects, func(o object) bool { return collecting || !exists(loosePath(b.objectsDir(), o.id)) })
}

// savePack stores the objects as a fetch does: in one pack, marked to be kept.
func (b *batch) savePack(ctx context.Context) (err error) {
	b.objects, b.trees = append(b.objects, b.trees...), nil
	pack := b.pack()
	for range 5 {
		// A gc may remove this one's temporary files too.
		if err = b.indexPack(ctx, pack); !os.IsNotExist(err) && !said(err, "No such file") {
			break
		}
	}
	return cannotStore(err)
}

// indexPack has git store a pack under a temporary name of ours, as it would leave
// one of its own behind if it failed.
func (b *batch) indexPack(ctx context.Context, pack string) error {
	parts := []string{".keep", ".pack", ".idx"} // in the order that they may appear in
	temp := filepath.Join(b.objectsDir(), b.tempPrefix()+rand.Text())
	for _, part := range parts {
		defer os.Remove(temp + part)
	}
	out, err := git(b.root, "index-pack", "--stdin", "--no-rev-index", "--keep="+b.tempPrefix(), temp+".pack").feed(ctx, pack)
	if err != nil {
		return err
	}
	_, name, _ := strings.Cut(strings.TrimSpace(out), "\t")
	final := filepath.Join(b.objectsDir(), "pack", "pack-"+name)
	mode, err := makeShared(filepath.Dir(final))
	if err != nil {
		return err
	}
	b.keep = final + ".keep"
	for _, part := range parts {
		os.Chmod(temp+part, mode&0o444) // some file systems have no modes
		if err := os.Rename(temp+part, final+part); err != nil && !exists(final+part) {
			return err
		}
	}
	return nil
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
	sum := b.format.newHash()
	sum.Write(pack.Bytes())
	pack.Write(sum.Sum(nil))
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
