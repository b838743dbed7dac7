// A worker encrypts each result for the crawl that asked, whose private key never leaves its process.
// So whatever Redis writes to its disk or its replicas holds no text of a crawled page.
import {
  createCipheriv,
  createDecipheriv,
  createHash,
  createHmac,
  createPublicKey,
  diffieHellman,
  generateKeyPairSync,
  type KeyObject,
  randomBytes,
} from 'node:crypto';

const CIPHER = 'aes-256-gcm';
/** Each key encrypts one message, so its nonce may be fixed. */
const NONCE = Buffer.alloc(12);
const PUBLIC_KEY_BYTES = 44;
const SALT_BYTES = 16;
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

/** For what several processes must read. `secret` has to be random, as nothing slows down a guess. */
export function sealWithSecret(bytes: Buffer, secret: string): Buffer {
  const salt = randomBytes(SALT_BYTES);
  const cipher = createCipheriv(CIPHER, saltedKey(secret, salt), NONCE);
  return Buffer.concat([salt, cipher.update(bytes), cipher.final(), cipher.getAuthTag()]);
}

export function unsealWithSecret(sealed: Buffer, secret: string): Buffer {
  const decipher = createDecipheriv(CIPHER, saltedKey(secret, sealed.subarray(0, SALT_BYTES)), NONCE);
  decipher.setAuthTag(sealed.subarray(-TAG_BYTES));
  return Buffer.concat([decipher.update(sealed.subarray(SALT_BYTES, -TAG_BYTES)), decipher.final()]);
}

function saltedKey(secret: string, salt: Buffer): Buffer {
  return createHmac('sha256', salt).update(secret).digest();
}

function sharedKey(privateKey: KeyObject, theirs: Buffer): Buffer {
  const publicKey = createPublicKey({ key: theirs, type: 'spki', format: 'der' });
  return createHash('sha256').update(diffieHellman({ privateKey, publicKey })).digest();
}
