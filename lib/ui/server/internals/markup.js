// The names in Streamlit's markup that components need.

export const ACTION = `[data-testid=stPageLink] a,
  :is([data-testid=stButton], [data-testid=stDownloadButton]) button`;
export const ELEMENT = "[data-testid=stElementContainer]";
export const SCRIPT_STATE = "data-test-script-state";
export const IDLE = `[${SCRIPT_STATE}=notRunning]`;
