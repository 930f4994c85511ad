// Package signing finds an SSH key that signs without a prompt, and makes and
// checks signatures in the SSHSIG format that git and ssh-keygen use. It also
// signs commits with the programs that a user's git would run, such as gpg.
package signing

import (
	"bytes"
	"crypto"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"

	"github.com/hiddeco/sshsig"
	"golang.org/x/crypto/ssh"

	"github.com/engram9/engram9/internal/fault"
)

// A Key signs messages. It is safe for concurrent use.
type Key struct {
	signer ssh.Signer
}

// From returns the key for an ed25519, ECDSA or RSA signer.
func From(private crypto.Signer) (*Key, error) {
	signer, err := ssh.NewSignerFromSigner(private)
	if err != nil {
		return nil, err
	}
	return &Key{signer}, nil
}

// Sign returns an armored signature that holds in the given namespace only.
func (k *Key) Sign(namespace string, message []byte) ([]byte, error) {
	signature, err := sshsig.Sign(bytes.NewReader(message), k.signer, sshsig.HashSHA512, namespace)
	if err != nil {
		return nil, fault.New("cannot sign with key %s: %w", k.Public().Fingerprint(), err).Next(keyHint)
	}
	return sshsig.Armor(signature), nil
}

// Public returns the half of the key that may be shared.
func (k *Key) Public() PublicKey { return publicKey(k.signer.PublicKey()) }

// A PublicKey identifies a signer. Keys can be compared with ==.
type PublicKey struct {
	kind string
	wire string
}

func publicKey(key ssh.PublicKey) PublicKey {
	return PublicKey{kind: key.Type(), wire: string(key.Marshal())}
}

// String returns the key as "type base64", with no comment.
func (p PublicKey) String() string {
	return p.kind + " " + base64.StdEncoding.EncodeToString([]byte(p.wire))
}

// Fingerprint returns the key's name as ssh-keygen prints it.
func (p PublicKey) Fingerprint() string {
	return "SHA256:" + base64.RawStdEncoding.EncodeToString(p.sum())
}

// Digest returns the fingerprint in hex, which is safe in a file name.
func (p PublicKey) Digest() string { return hex.EncodeToString(p.sum()) }

func (p PublicKey) sum() []byte {
	sum := sha256.Sum256([]byte(p.wire))
	return sum[:]
}

// Verify checks a signature and returns the key that made it. Whether that key
// deserves trust is for the caller to decide.
func Verify(namespace string, message, armored []byte) (PublicKey, error) {
	signature, err := sshsig.Unarmor(armored)
	if err != nil {
		return PublicKey{}, fmt.Errorf("not an SSH signature: %w", err)
	}
	err = sshsig.Verify(bytes.NewReader(message), signature, signature.PublicKey, signature.HashAlgorithm, namespace)
	if err != nil {
		return PublicKey{}, fmt.Errorf("the signature does not hold: %w", err)
	}
	return publicKey(signature.PublicKey), nil
}
