import 'core-js/actual/typed-array/from-base64.js';
import 'core-js/actual/typed-array/from-hex.js';
import 'core-js/actual/typed-array/to-base64.js';
import 'core-js/actual/typed-array/to-hex.js';
