-- What wixl cannot write into the MSI. Each line is one query for msibuild.

-- The tools' folder goes at the end of the machine's PATH, and is taken out again with them.
CREATE TABLE `Environment` (`Environment` CHAR(72) NOT NULL, `Name` CHAR(255) NOT NULL LOCALIZABLE, `Value` CHAR(255) LOCALIZABLE, `Component_` CHAR(72) NOT NULL PRIMARY KEY `Environment`)
INSERT INTO `Environment` (`Environment`, `Name`, `Value`, `Component_`) VALUES ('Path', '=-*PATH', '[~];[Home]', 'Home.clshim_set.exe')
INSERT INTO `InstallExecuteSequence` (`Action`, `Sequence`) VALUES ('RemoveEnvironmentStrings', 3300)
INSERT INTO `InstallExecuteSequence` (`Action`, `Sequence`) VALUES ('WriteEnvironmentStrings', 5200)

-- The Start menu opens the device picker under cmd /k, so that its window stays.
INSERT INTO `Shortcut` (`Shortcut`, `Directory_`, `Name`, `Component_`, `Target`, `Arguments`, `Description`, `WkDir`) VALUES ('Picker', 'ProgramMenuFolder', 'clshim|Choose the OpenCL device (clshim)', 'Home.clshim_set.exe', '[System64Folder]cmd.exe', '/k "[Home]clshim-set.exe"', 'Lists the OpenCL devices, and asks which should come first.', 'Home')
INSERT INTO `InstallExecuteSequence` (`Action`, `Sequence`) VALUES ('RemoveShortcuts', 3200)
INSERT INTO `InstallExecuteSequence` (`Action`, `Sequence`) VALUES ('CreateShortcuts', 4500)

-- Windows passes only these properties on to the elevated part of an installation.
UPDATE `Property` SET `Value` = 'ENABLE;PREFER;REPLACED' WHERE `Property` = 'SecureCustomProperties'

-- If a first installation fails after ENABLE=1, the layers must not stay registered. After a failed
-- upgrade they may, since the old files are back. reg.exe does it, because our files may be gone.
-- Type 3426 is a command (34) that may fail (64), for a rollback only (1280), run as SYSTEM (2048).
INSERT INTO `CustomAction` (`Action`, `Type`, `Source`, `Target`) VALUES ('Unregister64', 3426, 'TARGETDIR', '"[System64Folder]reg.exe" delete HKLM\SOFTWARE\Khronos\OpenCL\Layers /v "[Home]clshim-layer.dll" /f /reg:64')
INSERT INTO `InstallExecuteSequence` (`Action`, `Condition`, `Sequence`) VALUES ('Unregister64', 'ENABLE="1" AND NOT REPLACED', 6498)
INSERT INTO `CustomAction` (`Action`, `Type`, `Source`, `Target`) VALUES ('Unregister32', 3426, 'TARGETDIR', '"[System64Folder]reg.exe" delete HKLM\SOFTWARE\Khronos\OpenCL\Layers /v "[Home]clshim-layer-win32.dll" /f /reg:32')
INSERT INTO `InstallExecuteSequence` (`Action`, `Condition`, `Sequence`) VALUES ('Unregister32', 'ENABLE="1" AND NOT REPLACED', 6499)
