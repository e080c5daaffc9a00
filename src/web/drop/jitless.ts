import * as z from 'zod';

// The page's policy forbids code that is made from text. Zod tries that as each schema is defined, so this is loaded first.
z.config({ jitless: true });
