package clients

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// A terminal lets a test type. Only what a person types is trusted enough to come back unasked.
type terminal struct {
	keyboard, device *os.File

	mu    sync.Mutex
	drawn string
}

func (u user) openTerminal() *terminal {
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	u.ok(err)
	fd := int(keyboard.Fd())
	u.ok(unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
	u.ok(unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: 50, Col: 200}))
	number, err := unix.IoctlGetInt(fd, unix.TIOCGPTN)
	u.ok(err)
	device, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	u.ok(err)
	u.Cleanup(func() { device.Close(); keyboard.Close() })
	t := &terminal{keyboard: keyboard, device: device}
	go t.watch()
	return t
}

// watch keeps what is drawn, and answers a client that asks where the cursor is or what the terminal can do.
func (t *terminal) watch() {
	for buf := make([]byte, 1<<16); ; {
		n, err := t.keyboard.Read(buf)
		if err != nil {
			return
		}
		chunk := string(buf[:n])
		t.mu.Lock()
		t.drawn += chunk
		t.mu.Unlock()
		t.keyboard.WriteString(strings.Repeat("\x1b[1;1R", strings.Count(chunk, "\x1b[6n")) + strings.Repeat("\x1b[?62c", strings.Count(chunk, "\x1b[c")))
	}
}

var layout = regexp.MustCompile(`(\x1b\[[0-?]*[ -/]*[@-~]|\s)+`)

// String returns the words that have been drawn.
func (t *terminal) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return layout.ReplaceAllString(t.drawn, " ")
}

func (t *terminal) shows(text string) bool {
	return strings.Contains(strings.ReplaceAll(t.String(), " ", ""), strings.ReplaceAll(text, " ", ""))
}

// enter types a line. It pauses first, since keys that come too soon are lost, and again
// before the Enter, which would otherwise be taken as part of a paste.
func (u user) enter(t *terminal, line string) {
	time.Sleep(time.Second)
	t.keyboard.WriteString(line)
	u.await("the screen to show "+line, t, func() bool { return t.shows(line[max(0, len(line)-12):]) })
	time.Sleep(time.Second)
	t.keyboard.WriteString("\r")
}
