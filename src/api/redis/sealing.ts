// A worker encrypts each result for the crawl that asked, whose private key never leaves its process.
// So whatever Redis writes to its disk or its replicas holds no text of a crawled page.
import {
  createCipheriv,
  createDecipheriv,
  createHash,
  createPublicKey,
  diffieHellman,
  generateKeyPairSync,
  type KeyObject,
} from 'node:crypto';

const CIPHER = 'aes-256-gcm';
/** Each key encrypts one message, so its nonce may be fixed. */
const NONCE = Buffer.alloc(12);
const PUBLIC_KEY_BYTES = 44;
const TAG_BYTES = 16;

interface KeyPair {
  /** X25519, as DER in base64. */
  publicKey: string;
  privateKey: KeyObject;
}

export function createKeyPair(): KeyPair {
  const { publicKey, privateKey } = generateKeyPairSync('x25519');
  return { publicKey: publicKey.export({ type: 'spki', format: 'der' }).toString('base64'), privateKey };
}

/** Gives a public key that is used once, the encrypted text, and its tag. */
export function seal(text: string, recipient: string): Buffer {
  const { publicKey, privateKey } = createKeyPair();
  const cipher = createCipheriv(CIPHER, sharedKey(privateKey, Buffer.from(recipient, 'base64')), NONCE);
  return Buffer.concat([Buffer.from(publicKey, 'base64'), cipher.update(text), cipher.final(), cipher.getAuthTag()]);
}

export function unseal(sealed: Buffer, privateKey: KeyObject): string {
  const decipher = createDecipheriv(CIPHER, sharedKey(privateKey, sealed.subarray(0, PUBLIC_KEY_BYTES)), NONCE);
  decipher.setAuthTag(sealed.subarray(-TAG_BYTES));
  return Buffer.concat([decipher.update(sealed.subarray(PUBLIC_KEY_BYTES, -TAG_BYTES)), decipher.final()]).toString();
}

function sharedKey(privateKey: KeyObject, theirs: Buffer): Buffer {
  const publicKey = createPublicKey({ key: theirs, type: 'spki', format: 'der' });
  return createHash('sha256').update(diffieHellman({ privateKey, publicKey })).digest();
}
