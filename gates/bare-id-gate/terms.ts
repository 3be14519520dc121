// What comes before the hyphen tells `SHA-256` from `PAY-231`.
import { wordSet } from "../../core/base/prose/words.ts";

const STANDARDS =
  `iso iec ieee rfc bcp std ansi ecma es pep psr jsr jep kep eip erc bip nip slip caip xep bolt nist fips sp soc pci dss wcag
  itu etsi din en bs nf astm sae mil jis gb gbk koi utf ucs latin cp windows win ascii base mpeg jpeg ac rs cat usb
  pcie ddr lpddr wifi wi http tls ssl ipv ip dns oauth saml sql posix iana epsg wgs utm nad icd hl ean upc gtin isbn
  utc gmt cet est pst crlf lr ll big rj bep trc naics cim`;
const ALGORITHMS = `sha md aes des rsa dsa ecdsa ecdh dh hmac pbkdf pkcs crc adler blake ripemd keccak shake chacha
  poly fnv xxh murmur curve secp kem kyber hs bm lz gcm cbc raid radix mod rot int uint float fp bf bit x86 arm`;
const ADVISORIES = "cve cwe capec ghsa usn rhsa dla osv pysec rustsec owasp ms covid sars";
const MODELS = `gpt claude opus sonnet haiku llama gemini gemma mistral mixtral qwen phi glm grok deepseek bert roberta
  resnet densenet vgg vit yolo clip cifar imagenet mnist coco davinci ada dall sd flux whisper rtx gtx
  bleu rouge auc ndcg esp stm`;
const LICENCES = "gpl lgpl agpl mpl epl bsd mit apache cc cddl eupl ofl bsl busl sspl";
const PLATFORMS = `ubuntu debian alpine fedora centos rhel macos osx ios ipados android api sdk ndk jdk openjdk jre java
  temurin node nodejs python py ruby php perl go gcc clang llvm msvc vs xcode cuda dotnet postgres postgresql pg mysql
  mariadb mongo redis react angular vue chrome chromium firefox safari ie es electron heroku lts version ver rev rc
  beta alpha`;
/** Of ranks, sizes, times, status codes and utility classes. */
const MEASURES = `top bottom under over sub level tier phase step stage option type class layer grade size day week
  month year page line port exit code status error errno signal catch fortune gray grey slate zinc red orange amber
  yellow green teal blue indigo purple pink primary col gap px mt mb ml mr mx my pt pb pl pr opacity weight
  duration delay rotate scale translate brightness contrast saturate leading`;

const TERMS = wordSet([STANDARDS, ALGORITHMS, ADVISORIES, MODELS, LICENCES, PLATFORMS, MEASURES].join(" "));

/** Prefixes that number records, in whichever letter case. */
const RECORDS = wordSet(`ticket tkt issue bug task story epic case inc incident job run req request order ord invoice
  inv lead deal customer cust user account acct item batch ops proj eng dev feat fix sup chg tache commande facture`);
/** Shared with a term in lower case, and a tracker's key in capitals. */
const ALSO_KEYS = wordSet("api sdk ios android pr ml go mr page code error");

const TIME_WORDS = wordSet(`pre post mid early late end since circa fy cy spring summer autumn fall winter mi fin
  debut avant apres q1 q2 q3 q4 h1 h2 jan feb mar apr may jun jul aug sep sept oct nov dec january february march april
  june july august september october november december`);

/** After a key, these show that it is the name of a part or a method, as in `the DHT-22 sensor`. */
export const KINDS_OF_THING = wordSet(`sensor sensors chip board cable connector jack standard
  encoding codec cipher algorithm protocol dataset benchmark score licence license`);

/** 128, 256, 384, 512, 1024 and so on: a key or block size. */
function isSize(number: number): boolean {
  return number >= 128 && [number, number / 3].some((one) => Number.isInteger(Math.log2(one)));
}

/** Whether `PREFIX-DIGITS` stands for a record, and is not the name of a standard, a version, a size or a year. */
export function isRecordKey(prefix: string, digits: string): boolean {
  const word = prefix.toLowerCase();
  const capitals = prefix === prefix.toUpperCase();
  const year = /^(?:19|20)\d\d$/.test(digits);
  if (year && TIME_WORDS.has(word)) return false;
  if (capitals && ALSO_KEYS.has(word) && digits.length > 2) return true;
  if (TERMS.has(word) || TERMS.has(word.replace(/\d+$/, ""))) return false;
  if (digits.length === 1) return digits !== "0" && capitals && /^[A-Z]{3,}$/.test(prefix);
  if (RECORDS.has(word) || word.includes("_")) return true;
  if (isSize(Number(digits))) return false;
  // An ordinary word before a short or round number is a version or a measure, as in `swift-10` and `teal-500`.
  return capitals || (digits.length > 2 && !year && !digits.endsWith("00"));
}
