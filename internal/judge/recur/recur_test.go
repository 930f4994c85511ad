package recur

import (
	"slices"
	"strings"
	"testing"
)

func TestSentences(t *testing.T) {
	for text, want := range map[string]string{
		"Yesterday the import job timed out again.":                 "the import job timed out",
		"The build failed again because the disk was full":          "The build failed because the disk was full",
		"Thanks so much for the quick help! Builds need Go 1.22.":   "Builds need Go 1.22",
		"Use a pinned image, e.g. alpine. BTW, I prefer short tabs": "Use a pinned image, e.g. alpine|I prefer short tabs",
		"The quarterly billing release is today":                    "",
		"Does the importer skip hidden folders?":                    "",
		"It broke the nightly billing export":                       "",
		"Let me check the failing parser tests.":                    "",
		"No worries, Maria!":                                        "",
		"Have a really great day!":                                  "",
		"```\nmake clean install docs\n```":                         "",
		"":                                                          "",
	} {
		var got []string
		for _, s := range Sentences(text) {
			got = append(got, s.Text)
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestNear(t *testing.T) {
	var ix Index
	ix.Add("The deploy script clears the cache")
	ix.Add("Ana prefers tabs")
	if got := ix.Near("Caches are cleared on deployment"); !slices.Equal(got, []int{0}) {
		t.Errorf("got %v, want the first text alone", got)
	}
	for range 2 * crowded {
		ix.Add("The nightly job failed because the queue was full")
	}
	ix.Add("The nightly Zephyr job failed because the queue was full")
	if got := ix.Near("The nightly Zephyr job failed because the queue was full"); len(got) != 1 {
		t.Errorf("got %v, want the one text with the rare word", got)
	}
}

func TestAtOdds(t *testing.T) {
	const said = "The nightly build failed on Linux after 20 minutes"
	for other, want := range map[string]bool{
		"Our overnight Linux job broke":                       false,
		"The nightly build passed on Linux after 20 minutes":  true,
		"The nightly build didn't fail on Linux":              true,
		"The nightly Linux job is green at last":              true,
		"The nightly build stalled on Linux after 20 minutes": true,
		"Our overnight Windows job broke":                     true,
		"The nightly Linux job broke after 45 minutes or so":  true,
	} {
		if got := AtOdds(said, other); got != want {
			t.Errorf("AtOdds(%q) = %v", other, got)
		}
	}
}
