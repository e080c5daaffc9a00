export { type RuleCase, type RuleTable, testRule } from './node/rule-tester.js';
