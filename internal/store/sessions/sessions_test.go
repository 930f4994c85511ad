package sessions

import (
	"os"
	"slices"
	"testing"
	"time"
)

func TestSessionsGoByLastUse(t *testing.T) {
	f := Folder{t.TempDir(), true}
	keep := func(id string, age time.Duration, size int64) Key {
		key, then := KeyOf(id), time.Now().Add(-age)
		name := f.file(string(Digests), key)
		for _, err := range []error{Digests.Update(f, key, func(d *Digest) { d.Session = id }), os.Truncate(name, size), os.Chtimes(name, then, then)} {
			if err != nil {
				t.Fatal(err)
			}
		}
		return key
	}
	keep("expired", Lifetime+time.Hour, 1)
	keep("crowded out", 2*time.Hour, MaxSize/2)
	served, recent := keep("served", Lifetime+time.Hour, 1), keep("recent", time.Hour, MaxSize/2)
	f.Served(served)
	err := f.Tidy()
	if got, want := Digests.Keys(f), slices.Sorted(slices.Values([]Key{served, recent})); err != nil || !slices.Equal(got, want) {
		t.Errorf("kept %v, %v; want %v", got, err, want)
	}
}
