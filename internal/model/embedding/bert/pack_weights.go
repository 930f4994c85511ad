package bert

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
)

const weightsFile = "model.safetensors"

// copyWeights writes the tensors that c calls for, as float32. A safetensors file is the
// length of a JSON header, the header, and the data that the header has offsets into.
func (files Files) copyWeights(w io.Writer, c config) error {
	file, err := files.needed(weightsFile)
	if err != nil {
		return err
	}
	f, err := os.Open(file)
	if err != nil {
		return err
	}
	defer f.Close()
	var headerSize int64
	var tensors map[string]struct {
		Type    string   `json:"dtype"`
		Offsets [2]int64 `json:"data_offsets"`
	}
	if binary.Read(f, binary.LittleEndian, &headerSize) != nil || json.NewDecoder(io.LimitReader(f, headerSize)).Decode(&tensors) != nil {
		return malformed(weightsFile, errors.New("it is no safetensors file; a clone made without Git LFS has only a pointer to one"))
	}
	readWeights(c, func(name string, size int) []float32 {
		t := cmp.Or(tensors[name], tensors["bert."+name])
		bytes := t.Offsets[1] - t.Offsets[0]
		switch width := map[string]int64{"F32": 4, "F16": 2, "BF16": 2}[t.Type]; {
		case err != nil:
		case width == 0 && t.Type != "":
			err = unsupported("its weights are of type %q", t.Type)
		case width == 0 || bytes != width*int64(size):
			err = malformed(weightsFile, fmt.Errorf("it has no tensor %s of the size that config.json implies", name))
		default:
			err = copyTensor(w, io.NewSectionReader(f, 8+headerSize+t.Offsets[0], bytes), t.Type)
		}
		return nil
	})
	return err
}

func copyTensor(w io.Writer, r *io.SectionReader, kind string) error {
	buffer, out := make([]byte, min(r.Size(), 1<<16)), []byte(nil)
	for left := r.Size(); left > 0; left -= int64(len(buffer)) {
		in := buffer[:min(left, int64(len(buffer)))]
		if _, err := io.ReadFull(r, in); err != nil {
			return malformed(weightsFile, errors.New("it is cut short"))
		}
		for out = out[:0]; len(in) > 0; {
			var bits uint32
			switch half := uint32(binary.LittleEndian.Uint16(in)); kind {
			case "F32":
				bits, in = binary.LittleEndian.Uint32(in), in[4:]
			case "BF16":
				bits, in = half<<16, in[2:]
			case "F16": // the product makes up for the different bias of the exponent
				bits, in = half>>15<<31|math.Float32bits(math.Float32frombits(half&0x7fff<<13)*0x1p112), in[2:]
			}
			if bits>>23&0xff == 0xff {
				return malformed(weightsFile, errors.New("it has a weight that is no number"))
			}
			out = binary.NativeEndian.AppendUint32(out, bits)
		}
		if _, err := w.Write(out); err != nil {
			return err
		}
	}
	return nil
}
