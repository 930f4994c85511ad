package when

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/engram9/engram9/internal/text/lazy"
)

var (
	// Each captures the hour, minute, second, fraction and half of the day.
	clockPatterns = []func() *regexp.Regexp{
		lazy.Regexp(`(?:^|[ t_,])(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?(?: ?([ap])\.?m\b\.?)?`),
		lazy.Regexp(`(?:^| )(\d\d?)(?:\.(\d\d))?()() ?([ap])\.?m\b\.?`),
		lazy.Regexp(`\Bt(\d\d)(\d\d)(?:(\d\d)(?:[.,](\d+))?)?()`),
	}
	// An offset settles the matter, so a zone's name may follow it.
	offsetPattern = lazy.Regexp(`^( \d{4})? ?(?:utc|gmt)? ?([+-])(\d\d?):?(\d\d)?(?: [a-z]{3,5}| ?\(.*\)|\[.*\])?( \d{4})?$`)
)

// cutClock removes the time of day and its zone from s. It returns the rest,
// and how long after midnight UTC that time is.
func cutClock(s string) (rest string, sinceMidnight time.Duration, err error) {
	for _, pattern := range clockPatterns {
		match := pattern().FindStringSubmatch(s)
		if match == nil {
			continue
		}
		clock, ok := readClock(match[1], match[2], match[3], match[4], match[5])
		if !ok {
			return "", 0, errors.New("has a time of day that does not exist; write one from 00:00 to 23:59")
		}
		before, after, _ := strings.Cut(s, match[0])
		after, offset, err := cutOffset(after)
		return before + " " + after, clock - offset, err
	}
	return s, 0, nil
}

func readClock(hour, minute, second, fraction, half string) (time.Duration, bool) {
	h, m, s := number(hour), number(minute), number(second)
	if half != "" {
		if h < 1 || h > 12 {
			return 0, false
		}
		h %= 12
		if half == "p" {
			h += 12
		}
	}
	clock := time.Duration(h*3600+m*60+s)*time.Second + time.Duration(nanoseconds(fraction))
	// ISO 8601 allows 24:00, and RFC 3339 a leap second.
	return clock, m < 60 && s <= 60 && clock <= 24*time.Hour
}

// cutOffset removes the offset from what follows a time of day. Git and
// date(1) put the year there too.
func cutOffset(s string) (rest string, offset time.Duration, err error) {
	match := offsetPattern().FindStringSubmatch(s)
	if match == nil {
		return s, 0, nil
	}
	hours, minutes := number(match[3]), number(match[4])
	if hours > 23 || minutes > 59 {
		return "", 0, errors.New("has an offset that does not exist; write one such as +02:00")
	}
	offset = time.Duration(hours*60+minutes) * time.Minute
	if match[2] == "-" {
		offset = -offset
	}
	return match[1] + match[5], offset, nil
}

// unknownWord explains a word that is no part of a date.
func unknownWord(word string) error {
	if len(word) >= 2 && len(word) <= 4 && strings.HasSuffix(word, "t") {
		return fmt.Errorf("is ambiguous: zone abbreviations such as %s can stand for several offsets; write the offset, as in 2026-03-04T15:30:00-06:00",
			strings.ToUpper(word))
	}
	return errUnknown
}

// Wall returns what a clock and calendar in a zone show at t, as if that were UTC, so
// that days can be counted with no regard to daylight saving. Midnight UTC is how a
// date with no time is stored, and that is the same date in every zone.
func Wall(t time.Time, zone *time.Location) time.Time {
	if t = t.UTC(); t.Equal(t.Truncate(24 * time.Hour)) {
		return t
	}
	_, offset := t.In(zone).Zone()
	return t.Add(time.Duration(offset) * time.Second)
}

// Day returns the date that t falls on in a zone, as midnight UTC.
func Day(t time.Time, zone *time.Location) time.Time { return Wall(t, zone).Truncate(24 * time.Hour) }

// LocalDate spells the user's date at t. It is for replies, and never for pages.
func LocalDate(t time.Time) string { return Day(t, time.Local).Format(time.DateOnly) }
